% Replacements that ignore a new seed, for an optimiser that would take one from the clock.
% A whole state can still be saved and restored. matlab_path.py writes each to a file of its own.

function x = rand(varargin)
  if nargin ~= 2 || ~ischar(varargin{1})
    x = builtin('rand', varargin{:});
  elseif isnumeric(varargin{2}) && ~isscalar(varargin{2})
    builtin('rand', varargin{:});
  end
end

function x = randn(varargin)
  if nargin ~= 2 || ~ischar(varargin{1})
    x = builtin('randn', varargin{:});
  elseif isnumeric(varargin{2}) && ~isscalar(varargin{2})
    builtin('randn', varargin{:});
  end
end

function saved = rng(varargin)
  restoring = nargin == 1 && isstruct(varargin{1});
  if exist('OCTAVE_VERSION', 'builtin')
    state = {rand('state'), randn('state')};
    if restoring
      rand('state', varargin{1}.State{1});
      randn('state', varargin{1}.State{2});
    end
  else
    stream = RandStream.getGlobalStream();
    state = stream.State;
    if restoring
      stream.State = varargin{1}.State;
    end
  end
  saved = struct('Type', 'twister', 'Seed', 0, 'State', {state});
end
