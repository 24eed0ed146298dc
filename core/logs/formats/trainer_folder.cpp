// The output of Transformers' Trainer. The newest checkpoint's state has the whole history until then, and a
// log that is written at every entry, where there is one, has what came after.
#include "core/logs/json_rows.h"
#include "core/logs/line_reader.h"
#include "core/logs/trainer_state.h"

#include <algorithm>
#include <limits>
#include <utility>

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

/// A series' name in the state, from its name in a log of events or of lines.
std::string stateNameOf(const std::string& name) {
    if (name.starts_with("train/")) {
        return name.substr(6);
    }
    return name == "lr" ? "learning_rate" : (name.starts_with("eval/") ? "eval_" + name.substr(5) : name);
}

/// What the run writes at every entry. Each start of the Trainer writes its events to a new folder.
class LiveLog {
public:
    void lookIn(const FolderListing& folder) {
        FoundRun newest;
        if (folder.files.contains(linesName)) {
            newest = {.path = folder.path / linesName, .format = &jsonLines};
        } else if (folder.folders.contains("runs")) {
            for (const std::string& name : listFolder(folder.path / "runs").folders) {
                FolderListing events = listFolder(folder.path / "runs" / name);
                for (const FoundRun& run : eventFiles.find(events)) {
                    newest = run.writtenAt >= newest.writtenAt ? run : newest;
                    newest.format = &eventFiles;
                }
            }
        }
        if (newest.format && newest.path != path_) {
            *this = {};
            path_ = newest.path;
            source_ = newest.format->open(newest);
        }
    }

    /// Returns the share that has been read. The series are those of `sink`.
    double read(LogSink& sink) {
        const double share = source_ ? source_->read(sink_) : 1;
        const LogNews news = sink_.take();
        std::ranges::transform(news.names, std::back_inserter(names_), stateNameOf);
        for (LogPoint point : news.points) {
            const std::string& name = names_[point.series];
            if (name == "loss" && point.step < std::exchange(lossStep_, point.step)) {
                untold.clear();
            }
            point.series = sink.seriesNamed(name);
            untold.push_back(point);
        }
        std::ranges::for_each(news.facts.notices, [&](const std::string& text) { sink.note(text); });
        length = news.facts.length;
        return share;
    }

    double writtenAt() const { return sink_.writtenAt(); }

    /// Since the run last went back.
    std::vector<LogPoint> untold;
    Step length = 0;

private:
    fs::path path_;
    std::unique_ptr<RunSource> source_;
    LogSink sink_;
    Strings names_;
    Step lossStep_ = 0;
};

class Source : public RunSource {
public:
    explicit Source(fs::path path) : path_(std::move(path)), isFolder_(fs::is_directory(path_)) {}

    double read(LogSink& sink) override {
        if (!isCatchingUp_) {
            const FolderListing folder = isFolder_ ? listFolder(path_) : FolderListing();
            checkpoints_ = checkpointsIn(folder);
            followState(folder, sink);
            live_.lookIn(folder);
        }
        const double share = live_.read(sink);
        isCatchingUp_ = share < 1;
        if (!isCatchingUp_) {
            takeLive(sink);
        }
        sink.facts().checkpoints = {checkpoints_.begin(), checkpoints_.upper_bound(stateSteps_)};
        return share;
    }

private:
    using Place = std::pair<Step, std::uint32_t>;

    void followState(const FolderListing& folder, LogSink& sink) {
        std::vector<fs::path> files;
        if (!isFolder_ || folder.files.contains(stateName)) {
            files.push_back(isFolder_ ? path_ / stateName : path_);
        }
        for (const auto& [step, checkpoint] : checkpoints_) {
            files.push_back(fs::path(checkpoint) / stateName);
        }
        std::vector<std::optional<FileStamp>> stamps;
        std::ranges::transform(files, std::back_inserter(stamps), stampOf);
        if (files.empty() || stamps == stamps_) {
            return;
        }
        const TrainerState state = presentStateOf(files);
        stamps_ = std::move(stamps);
        std::ranges::for_each(state.history.facts.notices, [&](const std::string& text) { sink.note(text); });
        if (state.stamp != taken_ && (state.isWhole || stateSteps_ == 0)) {
            takeState(state, sink);
        }
    }

    /// Tells what is new in it, and from where it departs from what has been told, all.
    void takeState(const TrainerState& state, LogSink& sink) {
        const LogNews& history = state.history;
        bool departs = false;
        bool hasAgreed = told_.empty();
        for (LogPoint point : history.points) {
            const std::string& name = history.names[point.series];
            point.series = sink.seriesNamed(name);
            const bool leads = name == "loss" || name == "learning_rate";
            const auto known = told_.find({point.step, point.series});
            if (leads && !departs &&
                (known == told_.end() ? point.step < toldSteps_
                                      : !areAlike(known->second, point.value, name == "loss"))) {
                if (!hasAgreed) {
                    throw FileReplaced();
                }
                departs = true;
                forgetFrom(point.step);
            }
            hasAgreed |= leads;
            if (departs || known == told_.end()) {
                tell(point, sink);
            }
        }
        taken_ = state.stamp;
        stateSteps_ = state.steps;
        sink.noteWriting(state.stamp.writtenAt);
        sink.facts().countsEpochs = history.facts.countsEpochs;
        sink.facts().length = history.facts.length;
    }

    void takeLive(LogSink& sink) {
        const std::vector<LogPoint> points = std::exchange(live_.untold, {});
        // One that was last written to before the state is of an earlier run, or has nothing to add.
        if (points.empty() || live_.writtenAt() + 60 < taken_.writtenAt) {
            return;
        }
        const std::uint32_t loss = sink.seriesNamed("loss");
        const std::uint32_t rate = sink.seriesNamed("learning_rate");
        const auto departs = [&](const LogPoint& point) {
            const auto known = told_.find({point.step, point.series});
            return (point.series == loss || point.series == rate) && point.step <= stateSteps_ &&
                   (known == told_.end() || !areAlike(known->second, point.value, point.series == loss));
        };
        // The run was resumed from an earlier checkpoint, or begun again.
        if (live_.writtenAt() > taken_.writtenAt && std::ranges::any_of(points, departs)) {
            stateSteps_ = std::min(stateSteps_, points.front().step - 1);
            sink.facts().length = 0;
        }
        const auto first =
            std::ranges::find_if(points, [&](const LogPoint& point) { return point.step > stateSteps_; });
        if (first != points.end() && first->step < toldSteps_) {
            forgetFrom(first->step);
        }
        for (const LogPoint& point : points) {
            if (point.step > stateSteps_) {
                tell(point, sink);
            }
        }
        sink.noteWriting(live_.writtenAt());
        sink.facts().length = live_.length > 0 ? live_.length : sink.facts().length;
    }

    void tell(const LogPoint& point, LogSink& sink) {
        told_[{point.step, point.series}] = point.value;
        toldSteps_ = std::max(toldSteps_, point.step);
        sink.add(point);
    }

    void forgetFrom(Step step) {
        told_.erase(told_.upper_bound({step, std::numeric_limits<std::uint32_t>::max()}), told_.end());
        toldSteps_ = step;
    }

    fs::path path_;
    bool isFolder_;
    bool isCatchingUp_ = false;
    std::map<Step, std::string> checkpoints_;
    std::vector<std::optional<FileStamp>> stamps_;
    /// Of the last state that was taken.
    FileStamp taken_;
    /// How far that holds.
    Step stateSteps_ = 0;
    LiveLog live_;
    std::map<Place, double> told_;
    Step toldSteps_ = 0;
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
