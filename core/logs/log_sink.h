#pragma once

#include "core/logs/log_news.h"

#include <unordered_map>

namespace lrlab {

/// A map that is searched without copying the name.
template <class Value> class ByName {
public:
    template <class Make> Value& get(std::string_view name, const Make& make) {
        const auto found = values_.find(name);
        return found != values_.end() ? found->second : values_.emplace(name, make()).first->second;
    }
    std::size_t size() const { return values_.size(); }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    std::unordered_map<std::string, Value, Hash, std::equal_to<>> values_;
};

/// Gathers what a format reads until it is taken as news.
class LogSink {
public:
    /// Throws an InputError when there are too many.
    std::uint32_t seriesNamed(std::string_view name);
    /// One whose step is out of range is left out, with a notice.
    void add(const LogPoint& point);
    /// Says it once, and only the first few.
    void note(const std::string& text);
    /// It holds until the next takes its place; an empty one ends it.
    void notePassing(std::string text) { passing_ = std::move(text); }
    void noteWriting(double time) { writtenAt_ = std::max(writtenAt_, time); }

    LogFacts& facts() { return facts_; }
    /// In seconds from 1970.
    double writtenAt() const { return writtenAt_; }
    /// The names and points since the last call, and all the facts.
    LogNews take();

private:
    ByName<std::uint32_t> series_;
    LogNews news_;
    LogFacts facts_;
    std::string passing_;
    double writtenAt_ = 0;
};

} // namespace lrlab
