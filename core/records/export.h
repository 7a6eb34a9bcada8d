#ifndef CONESCOPE_CORE_RECORDS_EXPORT_H_
#define CONESCOPE_CORE_RECORDS_EXPORT_H_

#include <string>
#include <string_view>
#include <vector>

#include "core/records/session_machine.h"
#include "core/records/study.h"

// An export is a Psych-DS style folder: StudyFiles(), and SessionFiles() for each session in it.

namespace conescope {

struct ExportFile {
  std::string path;  // Within the folder.
  std::string content;
};

// The description of the data set, the settings and the calibration.
std::vector<ExportFile> StudyFiles(const PreparedStudy& study);

// The trials, the log and the estimate. These hold the seed and every odd position.
std::vector<ExportFile> SessionFiles(const SessionMachine& session);

// A name for the folder that holds the export of a study or session, from its resource name.
std::string ExportFolderName(std::string_view resource_name);

// Part of a tar archive that holds `files` under `folder`. An archive is such parts, joined, of
// which only the final one is `last`.
std::string TarPart(const std::string& folder, const std::vector<ExportFile>& files, bool last);

}  // namespace conescope

#endif  // CONESCOPE_CORE_RECORDS_EXPORT_H_
