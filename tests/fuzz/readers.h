#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace lrlab::test {

inline void require(bool holds, const std::string& rule) {
    if (!holds) {
        throw std::logic_error("a reader broke the rule that " + rule);
    }
}

/// Writes the input as a data set of that source inside `folder`, inspects it and loads it. Returns the
/// refusal, or nothing if it was read. Throws whatever else comes out, and a logic_error when the two
/// readings disagree.
///
/// An input is a file's bytes. Lines such as `@context=8` before them set the source's fields. For a source
/// of several files, `<file>` separates them. Several .npy files are zipped, and a PNG's checksums are
/// mended, so that a changed byte reaches the reader.
std::string tryInput(const std::string& source, std::string_view input, const std::filesystem::path& folder);

} // namespace lrlab::test
