#include "core/logs/text_logs.h"

#include "core/data/data_file.h"
#include "core/logs/line_reader.h"
#include "core/logs/log_rows.h"

#include <algorithm>

namespace lrlab {

std::vector<FoundRun> findTextLogs(FolderListing& folder, const TextLogKind& kind) {
    // More than this are a data set's labels.
    constexpr int mostMisses = 50;
    int misses = 0;
    const auto runOf = [&](const std::string& name) -> std::optional<FoundRun> {
        const std::filesystem::path file = folder.path / name;
        const std::optional<Strings> names = kind.namesIn(firstLinesOf(file));
        if (!names || !(folder.isNamedFile || areOfTraining(*names))) {
            ++misses;
            return std::nullopt;
        }
        return FoundRun{.path = file, .writtenAt = writingTimeOf(file), .isDoubtful = !areOfTraining(*names)};
    };
    for (const std::string& name : kind.usualNames) {
        if (const std::optional<FoundRun> run = folder.files.contains(name) ? runOf(name) : std::nullopt) {
            folder.files.clear();
            return {*run};
        }
    }
    std::vector<FoundRun> runs;
    std::erase_if(folder.files, [&](const std::string& name) {
        const bool mayBe = folder.isNamedFile || std::ranges::count(kind.extensions, extensionOf(name)) > 0;
        const std::optional<FoundRun> run = mayBe && misses < mostMisses ? runOf(name) : std::nullopt;
        if (run) {
            runs.push_back(*run);
        }
        return run.has_value();
    });
    return runs;
}

} // namespace lrlab
