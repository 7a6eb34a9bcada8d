#include "server/sessions/live_sessions.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/time/clock.h"

namespace conescope {
namespace {

std::vector<v1::SessionEvent> EventsAfter(const SessionMachine& session, int count) {
  std::vector<v1::SessionEvent> events;
  for (int i = count; i < session.summary().event_count(); ++i)
    events.push_back(*session.log().events()[i]);
  return events;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const PreparedStudy>> LiveSessions::Study(const std::string& name) {
  ASSIGN_OR_RETURN(const int64_t key, store_.GetStudyKey(name));
  if (const std::lock_guard lock(mutex_); studies_.contains(key)) return studies_[key];
  ASSIGN_OR_RETURN(v1::Study stored, store_.GetStudy(name));
  ASSIGN_OR_RETURN(auto study, PreparedStudy::Create(std::move(stored)));
  const std::lock_guard lock(mutex_);
  if (studies_.size() >= 64) studies_.erase(studies_.begin());
  return studies_[key] = study;
}

std::shared_ptr<LiveSessions::Slot> LiveSessions::SlotOf(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (slots_.size() >= kMaxInMemory && !slots_.contains(name)) {
    slots_.erase(std::ranges::min_element(
        slots_, {}, [](const auto& entry) { return entry.second->last_used; }));
  }
  std::shared_ptr<Slot>& slot = slots_[name];
  if (slot == nullptr) slot = std::make_shared<Slot>();
  slot->last_used = absl::Now();
  return slot;
}

absl::Status LiveSessions::Refresh(const std::string& name, Slot& slot) {
  ASSIGN_OR_RETURN(const Store::Session stored, store_.GetSession(name));
  if (std::exchange(slot.key, stored.key) != stored.key) slot.session.reset();
  if (slot.session && stored.revision == slot.revision) return absl::OkStatus();
  const int last = stored.summary.event_count();
  std::optional<SessionMachine> session = std::exchange(slot.session, std::nullopt);
  const auto importing = [](const v1::Session& summary) {
    return summary.state() == v1::SESSION_STATE_IMPORTING;
  };
  if (session && (importing(stored.summary) || importing(session->summary()))) session.reset();
  ASSIGN_OR_RETURN(const auto events,
                   store_.GetEvents(name, session ? session->summary().event_count() : 0, last));
  if (session) {
    RETURN_IF_ERROR(session->CatchUp(events));
  } else {
    ASSIGN_OR_RETURN(auto study, Study(StudyOf(name)));
    ASSIGN_OR_RETURN(session, SessionMachine::Replay(std::move(study), stored.summary, events));
  }
  slot.session = std::move(session);
  slot.revision = stored.revision;
  return absl::OkStatus();
}

absl::Status LiveSessions::Update(const std::string& name,
                                  const std::function<absl::Status(SessionMachine&)>& command) {
  const std::shared_ptr<Slot> slot = SlotOf(name);
  const std::lock_guard lock(slot->mutex);
  absl::Status status;
  for (int attempt = 0; attempt < 4; ++attempt) {
    status = Refresh(name, *slot);
    if (absl::IsNotFound(status)) Forget(name);
    RETURN_IF_ERROR(status);
    SessionMachine& session = *slot->session;
    const int events = session.summary().event_count();
    const v1::SessionState state = session.summary().state();
    status = command(session);
    if (session.summary().event_count() == events && session.summary().state() == state)
      return status;
    if (status.ok())
      status = store_.Append(session.summary(), slot->revision, EventsAfter(session, events));
    if (status.ok()) {
      ++slot->revision;
      NoteChange();
      return status;
    }
    slot->session.reset();  // It is ahead of the record.
    if (!absl::IsAborted(status)) break;
  }
  return status;
}

absl::StatusOr<SessionMachine> LiveSessions::Copy(const std::string& name) {
  std::optional<SessionMachine> copy;
  RETURN_IF_ERROR(Update(name, [&](const SessionMachine& session) {
    copy = session;
    return absl::OkStatus();
  }));
  return *std::move(copy);
}

absl::StatusOr<std::string> LiveSessions::Add(const SessionMachine& session,
                                              const std::string& request_id) {
  ASSIGN_OR_RETURN(std::string name,
                   store_.CreateSession(session.summary(), EventsAfter(session, 0), request_id));
  NoteChange();

  return name;
}

void LiveSessions::Forget(const std::string& name) {
  const std::lock_guard lock(mutex_);
  slots_.erase(name);
  slots_.erase(slots_.lower_bound(name + '/'),
               slots_.lower_bound(name + static_cast<char>('/' + 1)));
}

void LiveSessions::EvictIdle(absl::Duration idle) {
  const absl::Time cutoff = absl::Now() - idle;
  const std::lock_guard lock(mutex_);
  std::erase_if(slots_, [&](const auto& entry) { return entry.second->last_used < cutoff; });
}

int LiveSessions::in_memory() const {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(slots_.size());
}

}  // namespace conescope
