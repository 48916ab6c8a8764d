% The toolbox functions that optimisers use most, in their usual forms.
% They come last on the path, so an installed toolbox or package is used in their place.
% matlab_path.py writes each to a file of its own.

function shape = cecatlas_shape(parameters, sizes)
  % The size of a sample: that which was asked for, else that of the distribution's parameters.
  shape = size(parameters);
  if ~isempty(sizes)
    shape = size(zeros(sizes{:}));
  end
  if ~isscalar(parameters) && ~isequal(shape, size(parameters))
    error('cecatlas:size', 'The parameters of a distribution must be scalars or of the sample''s size');
  end
end

function x = unifrnd(low, high, varargin)
  x = low + (high - low) .* rand(cecatlas_shape(low + high, varargin));
end

function x = unidrnd(n, varargin)
  x = ceil(n .* rand(cecatlas_shape(n, varargin)));
end

function x = normrnd(mu, sigma, varargin)
  x = mu + sigma .* randn(cecatlas_shape(mu + sigma, varargin));
end

function x = exprnd(mu, varargin)
  x = -mu .* log(rand(cecatlas_shape(mu, varargin)));
end

function x = trnd(nu, varargin)
  % The polar method of Bailey, with the radius drawn by inversion.
  shape = cecatlas_shape(nu, varargin);
  x = sqrt(nu .* (rand(shape) .^ (-2 ./ nu) - 1)) .* cos(2 * pi * rand(shape));
end

function x = random(name, varargin)
  switch lower(name)
    case {'normal', 'norm'}
      x = normrnd(varargin{:});
    case {'uniform', 'unif'}
      x = unifrnd(varargin{:});
    case {'exponential', 'exp'}
      x = exprnd(varargin{:});
    case 't'
      x = trnd(varargin{:});
    otherwise
      error('Octave:undefined-function', 'random(''%s'') is undefined', name);
  end
end

function x = binornd(n, p, varargin)
  x = zeros(cecatlas_shape(n + p, varargin));
  for trial = 1:max(n(:))
    x = x + (rand(size(x)) < p & trial <= n);
  end
end

function x = mvnrnd(mu, sigma, n)
  if iscolumn(mu) && numel(mu) == size(sigma, 2)
    mu = mu';
  end
  if nargin < 3
    n = size(mu, 1);
  end
  if isrow(sigma)
    sigma = diag(sigma);
  end
  [vectors, values] = eig((sigma + sigma') / 2);
  x = mu + randn(n, size(mu, 2)) * sqrt(max(values, 0)) * vectors';
end

function x = randsample(population, k, replace, weights)
  if isscalar(population)
    population = (1:population)';
  end
  n = numel(population);
  replace = nargin > 2 && replace;
  if nargin > 3 && ~replace
    error('cecatlas:weights', 'randsample takes weights only with replacement');
  elseif nargin > 3
    edges = cumsum(weights(:)');
    chosen = 1 + sum(rand(k, 1) * edges(end) > edges, 2);
  elseif replace
    chosen = randi(n, k, 1);
  else
    chosen = randperm(n, k);
  end
  x = population(chosen);
end

function x = lhsdesign(n, d)
  [~, cells] = sort(rand(n, d), 1);
  x = (cells - rand(n, d)) / n;
end

function y = normpdf(x, mu, sigma)
  if nargin < 2, mu = 0; end
  if nargin < 3, sigma = 1; end
  y = exp(-((x - mu) ./ sigma) .^ 2 / 2) ./ (sigma * sqrt(2 * pi));
end

function p = normcdf(x, mu, sigma)
  if nargin < 2, mu = 0; end
  if nargin < 3, sigma = 1; end
  p = erfc((mu - x) ./ (sigma * sqrt(2))) / 2;
end

function y = normr(x)
  % Rows of length one. A row of zeros points along the diagonal.
  x(all(x == 0, 2), :) = 1;
  y = x ./ sqrt(sum(x .^ 2, 2));
end

function distances = pdist2(x, y, metric)
  if nargin < 3, metric = 'euclidean'; end
  differences = permute(x, [1 3 2]) - permute(y, [3 1 2]);
  switch lower(metric)
    case 'euclidean'
      distances = sqrt(sum(differences .^ 2, 3));
    case 'squaredeuclidean'
      distances = sum(differences .^ 2, 3);
    case 'cityblock'
      distances = sum(abs(differences), 3);
    otherwise
      error('Octave:undefined-function', 'The distance ''%s'' is undefined', metric);
  end
end

function distances = pdist(x, varargin)
  square = pdist2(x, x, varargin{:});
  distances = square(tril(true(size(square)), -1))';
end

function y = squareform(x)
  if isvector(x)
    y = zeros(ceil(sqrt(2 * numel(x))));
    y(tril(true(size(y)), -1)) = x;
    y = y + y';
  else
    y = x(tril(true(size(x)), -1))';
  end
end
