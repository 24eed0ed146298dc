#pragma once

#include <filesystem>
#include <string>

namespace lrlab::test {

/// As `tryInput`, which it calls for a data source, and `tryLog`, with four more readers:
///
/// - `config`: a trainer's config or script, which is read and then gets another design;
/// - `project`: a project file, which is planned, evaluated and written again;
/// - `requests`: lines as an engine gets them;
/// - `events`: lines as a client gets them, which go to a run numbered 1 and into its folder's metrics.
///
/// What is read and then written must read the same again.
std::string tryReader(const std::string& reader, std::string_view input, const std::filesystem::path& folder);

} // namespace lrlab::test
