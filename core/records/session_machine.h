#ifndef CONESCOPE_CORE_RECORDS_SESSION_MACHINE_H_
#define CONESCOPE_CORE_RECORDS_SESSION_MACHINE_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "conescope/v1/estimation_service.pb.h"
#include "core/records/study.h"

namespace conescope {

class SessionRecord;

// What a command did. Commit `events` and SessionMachine::summary() in one transaction, and only
// then send `reply`. No events means that nothing changed, as when a request is repeated.
template <typename Reply>
struct Outcome {
  Reply reply;
  std::vector<v1::SessionEvent> events;
};

// One session: the state that its log of events leads to, and the commands that extend the log.
// It has no clock and does no I/O. Live runs, recovery, import and refits apply events by one
// path, and replay uses the stored stimuli and designs none.
//
// A command that fails has changed nothing. One that succeeds has changed this object already: if
// its commit fails, drop the object and Replay() what is stored. The names in requests are not
// looked at.
//
// Const methods may run together; the others need exclusive access. A copy is independent and
// costs about one pass over the posterior, so take one under the lock and give it to the slow
// readers of core/records/results.h and core/records/export.h.
class SessionMachine {
 public:
  // A new session with an empty log. `session` gives the name, participant, age and seed; the
  // caller has drawn a seed if the user gave none. Store summary().
  static absl::StatusOr<SessionMachine> Create(std::shared_ptr<const PreparedStudy> study,
                                               const v1::Session& session, absl::Time now);

  // The session that a stored summary() and its events describe.
  static absl::StatusOr<SessionMachine> Replay(std::shared_ptr<const PreparedStudy> study,
                                               const v1::Session& summary,
                                               std::span<const v1::SessionEvent> events);

  // An empty session in SESSION_STATE_IMPORTING, for Import() to fill.
  static absl::StatusOr<SessionMachine> BeginImport(std::shared_ptr<const PreparedStudy> study,
                                                    const v1::Session& session);

  SessionMachine(const SessionMachine& other);
  SessionMachine(SessionMachine&& other) noexcept;
  SessionMachine& operator=(SessionMachine&& other) noexcept;
  ~SessionMachine();

  absl::StatusOr<Outcome<v1::Trial>> NextTrial(absl::Time now);
  absl::StatusOr<Outcome<v1::SubmitResponseResponse>> SubmitResponse(
      const v1::SubmitResponseRequest& request, absl::Time now);
  absl::StatusOr<Outcome<v1::DiscardTrialResponse>> DiscardTrial(
      const v1::DiscardTrialRequest& request, absl::Time now);
  // Refits, so it takes as long as Replay().
  absl::StatusOr<Outcome<v1::Session>> VoidTrials(const v1::VoidTrialsRequest& request,
                                                  absl::Time now);
  absl::StatusOr<Outcome<v1::Note>> AddNote(const v1::AddNoteRequest& request, absl::Time now);
  absl::StatusOr<Outcome<v1::Session>> Pause(absl::Time now);
  absl::StatusOr<Outcome<v1::Session>> Resume(absl::Time now);
  absl::StatusOr<Outcome<v1::Session>> Finish(absl::Time now);
  // Takes one page of an import. Events that are here already are skipped if they are the same,
  // and are ALREADY_EXISTS if not. The last page changes summary() even if it has no new events,
  // so always commit.
  absl::StatusOr<Outcome<v1::Session>> Import(const v1::ImportSessionRequest& request);

  // Applies events that another server has committed, from number summary().event_count() + 1.
  // If it fails, drop the object.
  absl::Status CatchUp(std::span<const v1::SessionEvent> events);

  // Does ahead of time whatever work of the next answer does not depend on that answer. Call it,
  // if there is time, after a reply has been sent. No result depends on whether it is called.
  void Anticipate();

  // Up to date after every command. Has the seed: see WithoutSecrets().
  const v1::Session& summary() const;
  const std::shared_ptr<const PreparedStudy>& study() const;
  absl::StatusOr<v1::ListTrialsResponse> ListTrials(const v1::ListTrialsRequest& request) const;
  absl::StatusOr<v1::ExportSessionResponse> ExportSession(
      const v1::ExportSessionRequest& request) const;

  // For the readers in this folder.
  const SessionRecord& record() const { return *record_; }

 private:
  explicit SessionMachine(std::unique_ptr<SessionRecord> record);

  std::unique_ptr<SessionRecord> record_;
};

// `session` without its seed, unless it is finished: the seed decides the odd positions.
v1::Session WithoutSecrets(v1::Session session);

}  // namespace conescope

#endif  // CONESCOPE_CORE_RECORDS_SESSION_MACHINE_H_
