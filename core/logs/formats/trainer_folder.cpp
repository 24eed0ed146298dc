// The output of Transformers' Trainer. The newest checkpoint's state has the whole history until then, and a
// log that is written at every entry, where there is one, has what came after.
#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/logs/file_tail.h"
#include "core/logs/json_rows.h"
#include "core/logs/line_reader.h"

#include <algorithm>
#include <ranges>

namespace lrlab {

extern const LogFormat jsonLines, eventFiles;

namespace trainer_folder {

namespace fs = std::filesystem;

constexpr const char* stateName = "trainer_state.json";
/// LLaMA-Factory's.
constexpr const char* linesName = "trainer_log.jsonl";

std::map<Step, std::string> checkpointsIn(const FolderListing& folder) {
    constexpr std::string_view prefix = "checkpoint-";
    std::map<Step, std::string> checkpoints;
    for (const std::string& name : folder.folders) {
        const double step =
            name.starts_with(prefix) ? parseNumber(name.substr(prefix.size())).value_or(-1) : -1;
        if (step >= 0 && step <= limits::scheduleSteps && stampOf(folder.path / name / stateName)) {
            checkpoints[static_cast<Step>(step)] = folder.path / name;
        }
    }
    return checkpoints;
}

struct State {
    LogNews history;
    Step steps = 0;
    bool isWhole = false;
};

State readState(const fs::path& file) {
    const std::string text =
        concerning(file.filename(), [&] { return decodeText(readFile(file, limits::projectBytes)); });
    const std::string place = (file.parent_path().filename() / file.filename()).string();
    LogSink sink;
    LogRows rows;
    std::size_t entries = 0;
    const JsonRows read =
        readJsonRows(text, trim(text).starts_with('[') ? "" : "log_history", [&](const LogRow& row) {
            try {
                ++entries;
                rows.add(row, sink);
            } catch (const InputError& error) {
                sink.note(cat(place, ", entry ", entries, ": ", error.what(), ", so it is left out"));
            }
        });
    if (!read.fault.empty() && read.offset < text.size()) {
        const auto line = std::ranges::count(text.substr(0, read.offset), '\n') + 1;
        sink.note(cat(place, ", line ", line, ": ", read.fault, ", so the rest is left out"));
    }
    const auto count = [&](const char* key) {
        const auto cell = std::ranges::find(read.outer, key, &LogCell::name);
        return cell != read.outer.end() && cell->number >= 0 && cell->number <= limits::scheduleSteps
                   ? static_cast<Step>(*cell->number)
                   : 0;
    };
    sink.facts().length = count("max_steps");
    return {sink.take(), count("global_step"), read.fault.empty()};
}

/// A series' name in the state, from its name in a log of events or of lines.
std::string stateNameOf(const std::string& name) {
    if (name.starts_with("train/")) {
        return name.substr(6);
    }
    return name == "lr" ? "learning_rate" : (name.starts_with("eval/") ? "eval_" + name.substr(5) : name);
}

/// Events have only a float's digits.
bool isClose(double one, double other) { return !(std::abs(one - other) > 1e-6 * std::abs(one)); }

class Source : public RunSource {
public:
    explicit Source(fs::path path) : path_(std::move(path)), isFolder_(fs::is_directory(path_)) {}

    double read(LogSink& sink) override {
        if (!isCatchingUp_) {
            const FolderListing folder = isFolder_ ? listFolder(path_) : FolderListing();
            sink.facts().checkpoints = checkpointsIn(folder);
            followState(folder, sink);
            followLiveLog(folder);
        }
        const double share = live_ ? readLiveLog(sink) : 1;
        isCatchingUp_ = share < 1;
        return share;
    }

private:
    void followState(const FolderListing& folder, LogSink& sink) {
        std::vector<fs::path> files;
        if (!isFolder_ || folder.files.contains(stateName)) {
            files.push_back(isFolder_ ? path_ / stateName : path_);
        }
        // The newest may be half written.
        for (const auto& [step, checkpoint] :
             sink.facts().checkpoints | std::views::reverse | std::views::take(2)) {
            files.push_back(fs::path(checkpoint) / stateName);
        }
        std::vector<std::optional<FileStamp>> stamps;
        std::ranges::transform(files, std::back_inserter(stamps), stampOf);
        if (stamps == stamps_ || files.empty()) {
            return;
        }
        std::optional<State> best;
        for (std::size_t i = 0; i < files.size(); ++i) {
            State state = readState(files[i]);
            sink.noteWriting(stamps[i].value_or(FileStamp()).writtenAt);
            std::ranges::for_each(state.history.facts.notices,
                                  [&](const std::string& text) { sink.note(text); });
            if (!best || std::pair(state.isWhole, state.steps) > std::pair(best->isWhole, best->steps)) {
                best = std::move(state);
            }
            if (best->isWhole && files[i].parent_path() != path_) {
                break;
            }
        }
        stamps_ = std::move(stamps);
        takeState(*best, sink);
    }

    void takeState(const State& state, LogSink& sink) {
        const LogNews& history = state.history;
        if (!state.isWhole && stateSteps_ > 0) {
            return;
        }
        // A later state begins as the last one did, unless the run was begun again.
        const std::vector<LogPoint>& points = history.points;
        if (points.size() < pointsTold_ ||
            (pointsTold_ > 0 && (points[pointsTold_ - 1].step != lastTold_.step ||
                                 !isClose(points[pointsTold_ - 1].value, lastTold_.value)))) {
            throw FileReplaced();
        }
        // Where it departs from the live log, that was abandoned.
        bool departs = false;
        for (LogPoint point : points | std::views::drop(pointsTold_)) {
            lastTold_ = point;
            point.series = sink.seriesNamed(history.names[point.series]);
            const auto told = toldLive_.find({point.step, point.series});
            departs |= told != toldLive_.end() && !isClose(told->second, point.value);
            if (departs || told == toldLive_.end()) {
                sink.add(point);
            }
        }
        pointsTold_ = points.size();
        std::erase_if(toldLive_,
                      [&](const auto& told) { return departs || told.first.first <= state.steps; });
        stateSteps_ = state.steps;
        sink.facts().countsEpochs = history.facts.countsEpochs;
        sink.facts().length = history.facts.length;
    }

    /// Each start of the Trainer writes its events to a new folder.
    void followLiveLog(const FolderListing& folder) {
        FoundRun newest;
        if (folder.files.contains(linesName)) {
            newest = {.path = path_ / linesName, .format = &jsonLines};
        } else if (folder.folders.contains("runs")) {
            for (const std::string& name : listFolder(path_ / "runs").folders) {
                FolderListing events = listFolder(path_ / "runs" / name);
                for (const FoundRun& run : eventFiles.find(events)) {
                    newest = run.writtenAt >= newest.writtenAt ? run : newest;
                    newest.format = &eventFiles;
                }
            }
        }
        if (newest.format && newest.path != livePath_) {
            livePath_ = newest.path;
            live_ = newest.format->open(newest);
            liveSink_ = {};
            liveNames_.clear();
        }
    }

    double readLiveLog(LogSink& sink) {
        const double share = live_->read(liveSink_);
        const LogNews news = liveSink_.take();
        std::ranges::transform(news.names, std::back_inserter(liveNames_), stateNameOf);
        // One that was last written to before the state is of an earlier run, or has nothing to add.
        const bool isCurrent = liveSink_.writtenAt() + 60 >= sink.writtenAt();
        for (LogPoint point : news.points) {
            if (point.step > stateSteps_ && isCurrent) {
                point.series = sink.seriesNamed(liveNames_[point.series]);
                toldLive_[{point.step, point.series}] = point.value;
                sink.add(point);
            }
        }
        sink.noteWriting(liveSink_.writtenAt());
        std::ranges::for_each(news.facts.notices, [&](const std::string& text) { sink.note(text); });
        sink.facts().length = news.facts.length > 0 ? news.facts.length : sink.facts().length;
        return share;
    }

    fs::path path_;
    bool isFolder_;
    bool isCatchingUp_ = false;

    std::vector<std::optional<FileStamp>> stamps_;
    Step stateSteps_ = 0;
    std::size_t pointsTold_ = 0;
    LogPoint lastTold_;

    fs::path livePath_;
    std::unique_ptr<RunSource> live_;
    LogSink liveSink_;
    Strings liveNames_;
    /// By step and series, since the last state.
    std::map<std::pair<Step, std::uint32_t>, double> toldLive_;
};

/// A state, or its history saved alone.
bool holdsHistory(const fs::path& file) {
    const std::string start = firstLinesOf(file);
    const std::string text = start.empty() ? firstBytesOf(file, 65'536) : start;
    Strings names;
    readJsonRows(text, "", [&](const LogRow& row) {
        std::ranges::transform(row, std::back_inserter(names), &LogCell::name);
    });
    return (trim(text).starts_with('{') && text.find("\"log_history\"") != std::string::npos) ||
           areOfTraining(names);
}

std::vector<FoundRun> find(FolderListing& folder) {
    if (folder.isNamedFile) {
        const fs::path file = folder.files.empty() ? fs::path() : folder.path / *folder.files.begin();
        if (file.empty() || !holdsHistory(file)) {
            return {};
        }
        folder.files.clear();
        return {{file, writingTimeOf(file)}};
    }
    const std::map<Step, std::string> checkpoints = checkpointsIn(folder);
    if (checkpoints.empty() && !folder.files.contains(stateName) && !folder.files.contains(linesName)) {
        return {};
    }
    const fs::path newest = checkpoints.empty() ? folder.path : fs::path(checkpoints.rbegin()->second);
    folder.files.clear();
    std::erase_if(folder.folders,
                  [](const std::string& name) { return name == "runs" || name.starts_with("checkpoint-"); });
    return {
        {folder.path, std::max(writingTimeOf(newest / stateName), writingTimeOf(folder.path / linesName))}};
}

std::unique_ptr<RunSource> open(const FoundRun& run) { return std::make_unique<Source>(run.path); }

} // namespace trainer_folder

extern const LogFormat trainerFolder{"Transformers", trainer_folder::find, trainer_folder::open};

} // namespace lrlab
