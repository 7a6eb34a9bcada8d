function estimate = psychtoolboxExperiment(sessionName, patchPixels)
  % A session on an RGB monitor with Psychtoolbox. The study must list its channels as red, green
  % and blue, with their response curves and a bit depth of 8. Make patchPixels subtend its field
  % size. Escape pauses the session.
  client = ConescopeClient();
  session = client.session(sessionName);
  KbName('UnifyKeyNames');
  keys = KbName({'1!', '2@', '3#', 'ESCAPE'});
  [window, screen] = Screen('OpenWindow', max(Screen('Screens')));
  closer = onCleanup(@sca);
  LoadIdentityClut(window);  % The levels have been through the response curves already.
  angles = [210; 90; -30];
  centres = screen(3:4) / 2 + 0.75 * patchPixels * [cosd(angles), -sind(angles)];
  boxes = [centres - patchPixels / 2, centres + patchPixels / 2]';

  while session.next()
    Screen('FillRect', window, session.trial.levels.background');
    blank = Screen('Flip', window);
    Screen('FillOval', window, session.trial.patchLevels', boxes);
    onset = Screen('Flip', window, blank + 0.5);
    Screen('Flip', window, onset + 0.5);
    [time, down] = KbWait([], 0, onset + 5);
    key = find(down(keys), 1);
    if isempty(key)
      session.discard('timeout');
    elseif key == 4
      session.discard('spoilt');
      session.pauseSession();
      break
    else
      session.respond(key, 'responseTimeMs', 1000 * (time - onset));
    end
    KbReleaseWait();
  end
  estimate = session.estimate();
end
