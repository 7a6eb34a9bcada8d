#include "server/storage/store.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/paths.h"
#include "tests/support/status.h"

namespace conescope {
namespace {

using test::IsOk;
using test::Must;

// Runs on SQLite, or on the empty database that CONESCOPE_TEST_DATABASE names.
class StoreContract : public testing::Test {
 protected:
  StoreContract() {
    const char* url = std::getenv("CONESCOPE_TEST_DATABASE");
    location_ = url != nullptr ? url : (folder_.path() / "test.db").string();
    store_ = Must(Store::Open(location_));
    study_.set_name("studies/a");
    Must(store_->CreateStudy(study_, study_, "first"));
  }
  void TearDown() override { EXPECT_THAT(store_->DeleteStudy("studies/a", true), IsOk()); }

  v1::Session AddSession(const std::string& id, const std::string& participant) {
    v1::Session session;
    session.set_name("studies/a/sessions/" + id);
    session.set_participant(participant);
    EXPECT_EQ(Must(store_->CreateSession(session, {}, "request " + id)), session.name());
    return session;
  }

  static std::vector<v1::SessionEvent> Notes(std::initializer_list<int> sequences) {
    std::vector<v1::SessionEvent> events;
    for (const int sequence : sequences) {
      events.emplace_back().set_sequence(sequence);
      events.back().mutable_noted()->set_text(std::string("'\\\0", 3));
    }
    return events;
  }

  test::TemporaryFolder folder_;
  std::string location_;
  std::unique_ptr<Store> store_;
  v1::Study study_;
};

TEST_F(StoreContract, ARepeatedRequestReturnsWhatTheFirstMade) {
  EXPECT_TRUE(absl::IsAlreadyExists(store_->CreateStudy(study_, study_, "").status()));
  study_.set_name("studies/b");
  EXPECT_EQ(Must(store_->CreateStudy(study_, study_, "first")), "studies/a");
  v1::Session session = AddSession("1", "p");
  session.set_name("studies/a/sessions/2");
  EXPECT_EQ(Must(store_->CreateSession(session, {}, "request 1")), "studies/a/sessions/1");
  session.set_name("studies/none/sessions/2");
  EXPECT_TRUE(absl::IsNotFound(store_->CreateSession(session, {}, "").status()));
}

TEST_F(StoreContract, AnAppendIsWholeOrNothingAndSurvivesReopening) {
  v1::Session session = AddSession("1", "p");
  session.set_event_count(2);
  EXPECT_THAT(store_->Append(session, 0, Notes({1, 2})), IsOk());
  session.set_event_count(4);
  EXPECT_TRUE(absl::IsAborted(store_->Append(session, 0, Notes({3, 4}))));
  EXPECT_FALSE(store_->Append(session, 1, Notes({3, 2})).ok());
  store_ = Must(Store::Open(location_));
  EXPECT_EQ(Must(store_->GetSession(session.name())).summary.event_count(), 2);
  EXPECT_EQ(Must(store_->Revisions()).at(session.name()), 1);
  EXPECT_EQ(Must(store_->GetEvents(session.name(), 1, 2))[0].noted().text(),
            std::string("'\\\0", 3));
  EXPECT_TRUE(absl::IsDataLoss(store_->GetEvents(session.name(), 0, 3).status()));
}

TEST_F(StoreContract, ListsPageAndFilterAndDeletionIsExact) {
  const std::string awkward = "x' OR '1'='1";
  for (int i = 0; i < 5; ++i) AddSession(std::to_string(i), i % 2 == 0 ? awkward : "q");
  const auto first = Must(store_->ListSessions("studies/a", awkward, 0, 2));
  const auto second =
      Must(store_->ListSessions("", awkward, std::stoll(first.next_page_token()), 2));
  ASSERT_EQ(second.sessions_size(), 1);
  EXPECT_EQ(second.sessions(0).name(), "studies/a/sessions/4");
  EXPECT_EQ(second.next_page_token(), "");
  EXPECT_TRUE(absl::IsFailedPrecondition(store_->DeleteStudy("studies/a", false)));
  EXPECT_EQ(Must(store_->DeleteParticipant(awkward, "")).size(), 3);
  EXPECT_THAT(store_->DeleteSession("studies/a/sessions/1"), IsOk());
  EXPECT_TRUE(absl::IsNotFound(store_->DeleteSession("studies/a/sessions/1")));
  EXPECT_EQ(Must(store_->ListSessions("", "", 0, 10)).sessions_size(), 1);
}

TEST_F(StoreContract, TokensCanBeRevoked) {
  EXPECT_THAT(store_->AddToken({"hash", "booth", "studies/a", ""}), IsOk());
  EXPECT_EQ(Must(store_->GetToken("hash")).study, "studies/a");
  EXPECT_THAT(store_->DeleteToken("hash"), IsOk());
  EXPECT_TRUE(absl::IsNotFound(store_->GetToken("hash").status()));
}

TEST_F(StoreContract, RefusesASchemaFromALaterVersion) {
  const auto database = Must(Database::Open(location_));
  Must(database->Query("INSERT INTO migrations VALUES (99)"));
  EXPECT_THAT(Store::Open(location_),
              test::FailsWith(absl::StatusCode::kFailedPrecondition, "later Conescope"));
  Must(database->Query("DELETE FROM migrations WHERE version = 99"));
}

}  // namespace
}  // namespace conescope
