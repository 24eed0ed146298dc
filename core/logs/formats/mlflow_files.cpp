// MLflow's `mlruns`: a folder for each run, with a file for each series whose lines are a time, a value and a
// step.
#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/base/text_decoder.h"
#include "core/base/yaml.h"
#include "core/logs/line_reader.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace lrlab {
namespace mlflow_files {

namespace fs = std::filesystem;

/// An empty object where it cannot be read.
Json metaOf(const fs::path& folder) try {
    const Json meta = parseYaml(decodeText(firstBytesOf(folder / "meta.yaml", 65'536)));
    return meta.is_object() ? meta : Json::object();
} catch (const InputError&) {
    return Json::object();
}

std::string textAt(const Json& meta, const char* key) {
    const Json value = meta.value(key, Json());
    return value.is_string() ? value.get<std::string>() : (value.is_null() ? "" : jsonLine(value));
}

/// Less those of the machine, which have steps of their own.
std::vector<fs::path> seriesFiles(const fs::path& metrics) {
    std::vector<fs::path> files;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(metrics, unreadable);
         entry != fs::recursive_directory_iterator() && files.size() <= limits::logSeries;
         entry.increment(unreadable)) {
        if (entry->path() == metrics / "system") {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(unreadable) &&
                   !entry->path().filename().string().starts_with('.')) {
            files.push_back(entry->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

class Reader : public LineReader {
public:
    Reader(fs::path path, std::uint32_t series, std::vector<LogPoint>& points)
        : LineReader(std::move(path)), series_(series), points_(points) {}

private:
    void takeLines(std::string_view text, std::size_t firstLine, LogSink& sink) override {
        forEachLine(text, [&](std::string_view line, std::size_t place) {
            const auto take = [&](auto& number) {
                const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
                line = trim(line.substr(static_cast<std::size_t>(end - line.data())));
                return error == std::errc();
            };
            Step milliseconds = 0;
            LogPoint point{series_};
            if (take(milliseconds) && take(point.value) && (line.empty() || take(point.step))) {
                point.time = static_cast<double>(milliseconds) / 1000;
                points_.push_back(point);
            } else {
                noteDamage(sink, cat("line ", firstLine + place),
                           "expected a time, a value and a step, so it is left out");
            }
        });
    }

    std::uint32_t series_;
    std::vector<LogPoint>& points_;
};

/// Reads all that is new, and then hands it over in the order of its writing, which shows the restarts.
class Source : public RunSource {
public:
    explicit Source(fs::path folder) : folder_(std::move(folder)) {}

    double read(LogSink& sink) override {
        if (handedOver_ == 0) {
            if (const double share = readFiles(sink); share < 1) {
                return share / 2;
            }
            std::ranges::stable_sort(points_, {},
                                     [](const LogPoint& point) { return std::pair(point.time, point.step); });
            const std::string status = textAt(metaOf(folder_), "status");
            sink.facts().hasEnded = status == "3" || status == "4" || status == "5";
        }
        constexpr std::size_t piece = 50'000;
        for (const std::size_t end = std::min(points_.size(), handedOver_ + piece); handedOver_ < end;) {
            sink.add(points_[handedOver_++]);
        }
        if (handedOver_ < points_.size()) {
            return 0.5 + 0.5 * static_cast<double>(handedOver_) / static_cast<double>(points_.size());
        }
        points_ = {};
        handedOver_ = 0;
        return 1;
    }

private:
    double readFiles(LogSink& sink) {
        const fs::path metrics = folder_ / "metrics";
        // A new series may sort first, so those that are known keep their places.
        const auto list = [this, metrics] {
            for (const fs::path& file : seriesFiles(metrics)) {
                if (known_.insert(file).second) {
                    inOrder_.push_back(file);
                }
            }
            return inOrder_;
        };
        if (!files_) {
            files_.emplace(list, [this, metrics, &sink](const fs::path& file) {
                return std::make_unique<Reader>(
                    file, sink.seriesNamed(file.lexically_relative(metrics).string()), points_);
            });
        }
        return files_->read(sink);
    }

    fs::path folder_;
    std::set<fs::path> known_;
    std::vector<fs::path> inOrder_;
    std::optional<FileSequence> files_;
    std::vector<LogPoint> points_;
    std::size_t handedOver_ = 0;
};

std::vector<FoundRun> find(FolderListing& folder) {
    if (!folder.files.contains("meta.yaml") || !folder.folders.contains("metrics")) {
        return {};
    }
    folder = {folder.path};
    const Json meta = metaOf(folder.path);
    // A logged model has such a folder too.
    if (meta.contains("model_id") || textAt(meta, "lifecycle_stage") == "deleted") {
        return {};
    }
    FoundRun run{.path = folder.path, .name = textAt(meta, "run_name"), .id = folder.path.filename()};
    if (run.name.empty()) {
        run.name = trim(firstBytesOf(folder.path / "tags/mlflow.runName", limits::logNameBytes));
    }
    const std::string experiment = textAt(metaOf(folder.path.parent_path()), "name");
    run.name = cat(experiment, experiment.empty() ? "" : "/", run.name.empty() ? run.id : run.name);
    const std::vector<fs::path> files = seriesFiles(folder.path / "metrics");
    for (const fs::path& file : files | std::views::take(8)) {
        run.writtenAt = std::max(run.writtenAt, writingTimeOf(file));
    }
    return {run};
}

std::unique_ptr<RunSource> open(const FoundRun& run) { return std::make_unique<Source>(run.path); }

} // namespace mlflow_files

extern const LogFormat mlflowFiles{"MLflow", mlflow_files::find, mlflow_files::open};

} // namespace lrlab
