function cecatlas_serve()
  % Runs an optimiser whenever Python asks. matlab_interpreter.py describes the messages.
  % The pipes are kept in no global or persistent variable, which `clear all` would remove.
  octave = exist('OCTAVE_VERSION', 'builtin') > 0;
  home = pwd();
  to_python = fopen(getenv('CECATLAS_TO_PYTHON'), 'w');
  from_python = fopen(getenv('CECATLAS_FROM_PYTHON'), 'r');
  warning('off', 'all');
  if octave
    crash_dumps_octave_core(false);
    if ~isempty(pkg('list', 'statistics'))
      pkg('load', 'statistics');
    end
  end
  folders = receive(from_python, []);
  addpath(fullfile(home, 'last'), '-end');
  addpath(folders{:}, fullfile(home, 'first'), home);
  objective = @(x, varargin) evaluate(x, to_python, from_python, octave);
  while true
    report = run_once(receive(from_python, objective), octave);
    cd(home);
    fclose('all');
    forget();
    send_text(to_python, -1, report, octave);
  end
end

function report = run_once(job, octave)
  [name, folder, seed, inputs] = job{:};
  report = '';
  try
    cd(folder);
    if octave
      % Each distribution has a generator of its own. Equal states would correlate them.
      generators = {'rand', 'randn', 'rande', 'randg', 'randp'};
      for k = 1:numel(generators)
        builtin(generators{k}, 'state', [seed; k]);
      end
    else
      RandStream.setGlobalStream(RandStream('mt19937ar', 'Seed', seed));
    end
    feval(name, inputs{:});
  catch failure
    report = [failure.identifier, char(0), failure.message, char(0), places(failure.stack)];
  end
end

function y = evaluate(x, to_python, from_python, octave)
  if isreal(x)
    [height, width] = size(x);
    fwrite(to_python, [height; width; double(x(:))], 'double');
    if octave
      fflush(to_python);
    end
  elseif isnumeric(x)
    send_text(to_python, -2, 'complex numbers', octave);
  else
    send_text(to_python, -2, ['a value of class ', class(x)], octave);
  end
  reply = fread(from_python, 2, 'double');
  if reply(1) == -1
    y = reply(2);
  elseif reply(1) >= 0
    y = reshape(fread(from_python, prod(reply), 'double'), reply');
  elseif reply(1) == -2
    error('cecatlas:ended', 'The run is over.');
  else
    send_text(to_python, -3, places(dbstack('-completenames')), octave);
    fread(from_python, 1, 'double');  % Python now ends this process.
  end
end

function text = places(stack)
  text = '';
  for k = 1:numel(stack)
    text = [text, sprintf('%d %s', stack(k).line, stack(k).file), char(0)];
  end
end

function forget()
  clear('global');
  clear('functions');
end

function value = receive(from_python, objective)
  % The expression may use `objective` and `as_text`.
  count = fread(from_python, 1, 'double');
  if isempty(count)
    exit(0);
  end
  value = eval(char(fread(from_python, count, 'uint8')'));
end

function text = as_text(bytes)
  if isempty(bytes)
    text = '';
  elseif exist('OCTAVE_VERSION', 'builtin')
    text = char(bytes);
  else
    text = native2unicode(uint8(bytes), 'UTF-8');
  end
end

function send_text(to_python, kind, text, octave)
  if ~octave
    text = unicode2native(text, 'UTF-8');
  end
  fwrite(to_python, [kind; numel(text)], 'double');
  fwrite(to_python, double(text), 'uint8');
  if octave
    fflush(to_python);
  end
end
