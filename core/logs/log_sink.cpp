#include "core/logs/log_sink.h"

#include "core/base/input_error.h"
#include "core/data/data_file.h"

#include <algorithm>
#include <utility>

namespace lrlab {

std::uint32_t LogSink::seriesNamed(std::string_view name) {
    name = name.substr(0, limits::logNameBytes);
    return series_.get(name, [&] {
        if (series_.size() == limits::logSeries) {
            throw InputError("", cat("the log has more than ", grouped(limits::logSeries), " series"));
        }
        news_.names.push_back(legible(std::string(name)));
        return static_cast<std::uint32_t>(series_.size());
    });
}

void LogSink::add(const LogPoint& point) {
    if (point.step >= 0 && point.step <= limits::scheduleSteps) {
        news_.points.push_back(point);
    } else if (point.step > 0) {
        static const std::string beyond = cat("values at steps past ", grouped(limits::scheduleSteps),
                                              ", as of a count of tokens, are left out");
        note(beyond);
    }
}

void LogSink::note(const std::string& text) {
    constexpr std::size_t mostNotices = 10;
    Strings& notices = facts_.notices;
    if (notices.size() <= mostNotices && std::ranges::count(notices, text) == 0) {
        notices.push_back(notices.size() < mostNotices ? legible(text) : "there are more such faults");
    }
}

LogNews LogSink::take() {
    news_.facts = facts_;
    if (!passing_.empty()) {
        news_.facts.notices.push_back(legible(passing_));
    }
    return std::exchange(news_, {});
}

} // namespace lrlab
