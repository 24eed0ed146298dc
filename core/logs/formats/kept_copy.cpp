// The copy of a log in a project's folder of runs.
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/logs/file_tail.h"
#include "core/logs/log_copy.h"
#include "core/logs/log_format.h"
#include "core/logs/news_text.h"

namespace lrlab {
namespace kept_copy {

class Source : public RunSource {
public:
    explicit Source(std::filesystem::path file) : file_(std::move(file)) {}

    double read(LogSink& sink) override {
        if (std::exchange(isRead_, true)) {
            return 1;
        }
        const LogNews news = newsOf(parseJson(readFile(file_, limits::projectBytes)));
        for (LogPoint point : news.points) {
            point.series = sink.seriesNamed(news.names.at(point.series));
            sink.add(point);
        }
        sink.facts() = news.facts;
        return 1;
    }

private:
    std::filesystem::path file_;
    bool isRead_ = false;
};

std::vector<FoundRun> find(FolderListing& folder) {
    const std::filesystem::path file = folder.path / logCopyName;
    if (!folder.files.contains(logCopyName) || !firstBytesOf(file, 16).starts_with(R"({"lrlab_log")")) {
        return {};
    }
    folder.files.clear();
    return {{file, writingTimeOf(file)}};
}

std::unique_ptr<RunSource> open(const FoundRun& run) { return std::make_unique<Source>(run.path); }

} // namespace kept_copy

extern const LogFormat keptCopy{"lrlab's copy", kept_copy::find, kept_copy::open};

} // namespace lrlab
