#pragma once

#include <filesystem>
#include <string>

namespace lrlab::test {

/// Writes the input as a log, in two halves with a reading after each. What is read is audited, imported,
/// copied and printed. Returns the refusal, or nothing if it was read.
///
/// `reader` is `log-` and one of `events`, `wandb`, `lines`, `table`, `state`, `metrics`, `database` and
/// `copy`. The checksums of the first two are mended for inputs of an even length, so that a changed byte
/// reaches the messages.
std::string tryLog(const std::string& reader, std::string_view input, const std::filesystem::path& folder);

} // namespace lrlab::test
