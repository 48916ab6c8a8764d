% Replacements for functions that would wait for a person or close the pipes to Python.
% matlab_path.py writes each to a file of its own.

function answer = input(varargin)
  if nargout > 0
    error('cecatlas:input', 'Nobody can answer `input` during a run. Use a parameter instead');
  end
end

function status = fclose(file)
  if ~strcmp(file, 'all')
    status = builtin('fclose', file);
    return
  end
  pipes = {getenv('CECATLAS_TO_PYTHON'), getenv('CECATLAS_FROM_PYTHON')};
  for each = reshape(fopen('all'), 1, [])
    if ~any(strcmp(fopen(each), pipes))
      builtin('fclose', each);
    end
  end
  status = 0;
end
