function message = conescopeFields(message, pairs)
  % Adds {name, value, name, value, ...} to a struct.
  for i = 1:2:numel(pairs)
    message.(char(pairs{i})) = pairs{i + 1};
  end
end
