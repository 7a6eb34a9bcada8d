function text = conescopePost(address, json, client)
  % Posts a form whose one field is the JSON, and returns the reply's text.
  options = weboptions('Timeout', client.timeout, 'ContentType', 'text');
  if ~isempty(client.token), options.HeaderFields = {'Authorization', ['Bearer ' client.token]}; end
  if ~isempty(client.caCert), options.CertificateFilename = client.caCert; end
  text = webwrite(address, 'json', json, options);
end
