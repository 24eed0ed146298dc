#include "core/project/read_files.h"

#include "core/base/files.h"
#include "core/base/input_error.h"

#include <algorithm>
#include <fstream>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return fs::equivalent(a, b, absent);
}

/// How many folders lie between them; empty when the file is not in there.
std::optional<int> depthIn(const fs::path& folder, const fs::path& file) {
    std::error_code unreadable;
    int depth = 0;
    for (fs::path above = fs::weakly_canonical(fs::absolute(file).parent_path(), unreadable);
         above.has_relative_path(); above = above.parent_path(), ++depth) {
        if (isSameFile(above, folder)) {
            return depth;
        }
    }
    return std::nullopt;
}

bool isOfData(const fs::path& output, const Spec& data) {
    const fs::path path = data.text("path");
    const auto takesName = dataSource(data).takesName;
    if (isSameFile(output, path) || !takesName) {
        return isSameFile(output, path);
    }
    std::error_code unreadable;
    const fs::path folder = fs::is_directory(path, unreadable) ? path : path.parent_path();
    return std::ranges::any_of(std::array{output, realFileOf(output)}, [&](const fs::path& file) {
        // A new image in a class's folder would be trained on.
        const std::optional<int> depth = takesName(file) ? depthIn(folder, file) : std::nullopt;
        return depth && (data.kind().name == "images" ? *depth > 0 : fs::exists(file, unreadable));
    });
}

/// An earlier export may well be replaced by the next.
bool isExport(const fs::path& file) {
    std::string start(40, ' ');
    std::ifstream(file).read(start.data(), std::ssize(start));
    return std::ranges::any_of(
        std::array{R"("""A schedule of )", "{\n  \"lrlab\": ", "lrlab: ", "step,group,lr,momentum,"},
        [&](const char* opening) { return start.starts_with(opening); });
}

/// A script is not run to find out, so this goes by the names in its text.
bool isNamedInScript(const fs::path& output, const fs::path& script) {
    std::error_code unreadable;
    if (!fs::is_regular_file(output, unreadable) || !fs::is_regular_file(script, unreadable) ||
        isExport(output)) {
        return false;
    }
    const std::string text = readFile(script, limits::projectBytes);
    if (output.extension() != ".py") {
        // Its folder may be worked out in any way, so the name decides.
        return std::ranges::count(split(text, "\"'/\n"), output.filename().string()) > 0;
    }
    return depthIn(script.parent_path(), output) &&
           std::ranges::any_of(split(text, "\n"), [&](const std::string& line) {
               return (line.starts_with("import ") || line.starts_with("from ")) &&
                      std::ranges::count(split(line, " ,."), output.stem().string()) > 0;
           });
}

const char* roleOf(const fs::path& output, const Project& placed, const fs::path& projectFile) {
    if (isSameFile(output, projectFile)) {
        return "the project itself";
    }
    if (placed.data && placed.data->find("path") && isOfData(output, *placed.data)) {
        return isSameFile(output, placed.data->text("path")) ? "the project's data"
                                                             : "part of the project's data";
    }
    if (placed.model && placed.model->find("weights") && isSameFile(output, placed.model->text("weights"))) {
        return "the weights that the project starts from";
    }
    if (!isScript(placed.model)) {
        return nullptr;
    }
    if (isSameFile(output, placed.model->text("script"))) {
        return "the project's script";
    }
    return isNamedInScript(output, placed.model->text("script")) ? "a file that the project's script reads"
                                                                 : nullptr;
}

} // namespace

void requireUnread(const fs::path& output, const Project& project, const fs::path& projectFile) {
    // Reading a pipe or a device to see what it is would wait for ever.
    if (std::error_code absent; output.empty() || fs::is_other(output, absent)) {
        return;
    }
    const Project placed =
        relocated({.data = project.data, .model = project.model, .folder = project.folder}, {});
    if (const char* role = roleOf(output, placed, projectFile)) {
        throw InputError("",
                         cat(output.string(), " is ", role, ", which would be lost; choose another name"));
    }
}

} // namespace lrlab
