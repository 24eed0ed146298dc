#include "core/logs/log_search.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/logs/file_tail.h"

#include <algorithm>
#include <deque>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

class RunSearch {
public:
    explicit RunSearch(fs::path root) : root_(std::move(root)) {}

    void searchFile() {
        FolderListing listing{root_.parent_path(), {root_.filename()}, {}, true};
        takeRuns(listing);
    }

    /// False when it gave up after that many entries.
    bool searchFolders(std::size_t mostEntries) {
        std::deque<fs::path> plain{root_};
        // They come last, so that a run with a link to it goes by its own name.
        std::deque<fs::path> linked;
        std::set<fs::path> seen;
        std::size_t entries = 0;
        while (!(plain.empty() && linked.empty()) && entries <= mostEntries) {
            std::deque<fs::path>& queue = plain.empty() ? linked : plain;
            const fs::path folder = std::move(queue.front());
            queue.pop_front();
            std::error_code unreadable;
            if (!seen.insert(fs::canonical(folder, unreadable)).second) {
                continue;
            }
            FolderListing listing = listFolder(folder);
            entries += listing.files.size() + listing.folders.size();
            takeRuns(listing);
            for (const std::string& name : listing.folders) {
                (fs::is_symlink(folder / name, unreadable) ? linked : plain).push_back(folder / name);
            }
        }
        return plain.empty() && linked.empty();
    }

    std::vector<FoundRun> named() && {
        std::map<std::string, int> uses;
        for (FoundRun& run : runs_) {
            if (run.name.empty()) {
                run.name = run.path == root_ ? root_.filename() : run.path.lexically_relative(root_);
            }
            ++uses[run.name = legible(run.name)];
        }
        for (FoundRun& run : runs_) {
            if (uses[run.name] > 1) {
                run.name += cat(" (", run.id.empty() ? run.format->label : legible(run.id.substr(0, 8)), ")");
            }
        }
        std::ranges::stable_sort(runs_, {}, &FoundRun::name);
        return std::move(runs_);
    }

private:
    void takeRuns(FolderListing& listing) {
        for (const LogFormat* format : logFormats()) {
            for (FoundRun& run : format->find(listing)) {
                run.format = format;
                const auto [part, isFirst] = byId_.try_emplace({format, run.id}, runs_.size());
                if (isFirst || run.id.empty()) {
                    runs_.push_back(std::move(run));
                } else {
                    runs_[part->second].writtenAt = std::max(runs_[part->second].writtenAt, run.writtenAt);
                }
            }
        }
    }

    fs::path root_;
    std::vector<FoundRun> runs_;
    std::map<std::pair<const LogFormat*, std::string>, std::size_t> byId_;
};

fs::path wholePathOf(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

} // namespace

std::vector<FoundRun> findRuns(const fs::path& path, std::size_t mostEntries) {
    std::error_code unreadable;
    const fs::file_status status = fs::status(path, unreadable);
    if (unreadable) {
        throw InputError("", "cannot be read: " + unreadable.message());
    }
    RunSearch search(wholePathOf(path));
    if (!fs::is_directory(status)) {
        const std::string start = fs::is_regular_file(status) ? firstBytesOf(path, 1024) : "";
        if (start.empty()) {
            throw InputError("", fs::is_regular_file(status)
                                     ? "the file is empty or cannot be read"
                                     : "expected a file or a folder, got a pipe or a device");
        }
        refuseLfsPointer(start);
        search.searchFile();
    } else if (!search.searchFolders(mostEntries)) {
        throw InputError("", cat("the folder has over ", grouped(static_cast<Step>(mostEntries)),
                                 " files; choose the one that has the logs"));
    }
    std::vector<FoundRun> runs = std::move(search).named();
    if (runs.empty()) {
        Strings labels;
        std::ranges::transform(logFormats().subspan(1), std::back_inserter(labels), &LogFormat::label);
        labels.erase(std::ranges::unique(labels).begin(), labels.end());
        throw InputError("", "found no log; lrlab reads " + join(labels, ", "));
    }
    return runs;
}

const FoundRun& runNamed(const std::vector<FoundRun>& runs, const std::string& name) {
    const auto found = std::ranges::find_if(runs, [&](const FoundRun& run) {
        return name.empty() ? runs.size() == 1 : run.name == name || run.id == name;
    });
    if (found != runs.end()) {
        return *found;
    }
    // An experiment's or a folder's name may be left off.
    const auto endsSo = [&](const FoundRun& run) { return run.name.ends_with("/" + name); };
    if (std::ranges::count_if(runs, endsSo) == 1) {
        return *std::ranges::find_if(runs, endsSo);
    }
    Strings names;
    std::ranges::transform(runs, std::back_inserter(names), &FoundRun::name);
    throw InputError("", unknownName("run", name, names));
}

bool looksLikeLog(const fs::path& path) try {
    constexpr std::size_t glance = 5000;
    RunSearch search(wholePathOf(path));
    if (fs::is_directory(path)) {
        search.searchFolders(glance);
        return !std::move(search).named().empty();
    }
    search.searchFile();
    const std::vector<FoundRun> runs = std::move(search).named();
    return !runs.empty() && !runs.front().isDoubtful;
} catch (const std::runtime_error&) {
    return false;
}

} // namespace lrlab
