classdef ConescopeSession < handle
  % One participant's session. See ConescopeClient.

  properties (SetAccess = private)
    name
    % After next(): the API's Trial, with two more fields that have a row for each of positions 1,
    % 2 and 3. `patches` holds device settings from 0 to 1, and `patchLevels` the same as whole
    % numbers, if the study has a bit depth.
    trial
  end

  properties (Access = private)
    client
    following  % The trial that came with the last reply.
    started = false;
  end

  methods
    function session = ConescopeSession(client, name)
      session.client = client;
      session.name = name;
    end

    function more = next(session)
      % Fetches the pending trial, or returns false if the session is finished. The first call
      % resumes a paused session, and later ones wait while an operator has it paused.
      pending = session.following;
      session.following = [];
      while isempty(pending)
        info = session.info();
        if strcmp(info.state, 'SESSION_STATE_FINISHED')
          more = false;
          return
        elseif ~strcmp(info.state, 'SESSION_STATE_PAUSED')
          pending = session.call('NextTrial');
        elseif session.started
          pause(0.25);
        else
          session.resume();
        end
      end
      session.started = true;
      order = 1 + ((1:3) == pending.oddPosition);
      lights = [pending.settings.reference, pending.settings.comparison];
      pending.patches = lights(:, order)';
      if isfield(pending, 'levels')
        lights = [pending.levels.reference, pending.levels.comparison];
        pending.patchLevels = lights(:, order)';
      end
      session.trial = pending;
      more = true;
    end

    function correct = respond(session, position, varargin)
      % Sends the answer (1, 2 or 3), which is then on disk. Further pairs of name and value are
      % fields of SubmitResponseRequest, such as 'responseTimeMs', 640.
      reply = session.endTrial('SubmitResponse', 'chosenPosition', position, varargin{:});
      correct = reply.correct;
    end

    function discard(session, reason)
      % Ends the trial without scoring it. `reason` is 'timeout' or 'spoilt'.
      session.endTrial('DiscardTrial', 'reason', ['DISCARD_REASON_' upper(char(reason))]);
    end

    function estimate = estimate(session, varargin)
      % The API's Estimate. Pairs of name and value are fields of GetEstimateRequest.
      estimate = session.call('GetEstimate', varargin{:});
    end

    function info = info(session)
      info = session.client.call('GetSession', struct('name', session.name));
    end

    function pauseSession(session)
      session.moveTo('PauseSession');
    end

    function resume(session)
      session.moveTo('ResumeSession');
    end

    function finish(session)
      session.moveTo('FinishSession');
    end

    function reply = call(session, method, varargin)
      % Calls a method that has a field `session`, as in call('AddNote', 'text', 'tired').
      reply = session.client.call(method, conescopeFields(struct('session', session.name), varargin));
    end
  end

  methods (Access = private)
    function moveTo(session, method)
      session.following = [];
      session.started = false;
      session.client.call(method, struct('name', session.name));
    end

    function reply = endTrial(session, method, varargin)
      reply = session.call(method, 'trialNumber', session.trial.number, varargin{:});
      if isfield(reply, 'nextTrial'), session.following = reply.nextTrial; end
    end
  end
end
