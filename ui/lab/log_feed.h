#pragma once

#include "core/logs/log_news.h"

#include <memory>
#include <optional>

namespace lrlab::ui {

/// Reads a log away from the window's thread, and follows it until it is destroyed.
class LogFeed {
public:
    virtual ~LogFeed() = default;
    /// It never waits.
    virtual std::optional<LogNews> next() = 0;
};

std::unique_ptr<LogFeed> localFeed(const LogAddress& address);
/// Through the saved engine that the address names. Throws an InputError when there is no such engine.
std::unique_ptr<LogFeed> remoteFeed(const LogAddress& address);

} // namespace lrlab::ui
