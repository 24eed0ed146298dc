#include "core/logs/json_rows.h"

#include "core/base/rapid_json.h"
#include "core/logs/series_names.h"

#include <charconv>

namespace lrlab {
namespace {

/// The names of its functions are RapidJSON's.
// NOLINTBEGIN(readability-identifier-naming)
class RowCollector : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RowCollector> {
public:
    RowCollector(LogRow& outer, std::string_view listKey, const std::function<void(const LogRow&)>& take)
        : outer_(outer), listKey_(listKey), take_(take) {}

    bool RawNumber(const char* text, std::size_t length, bool) {
        double number = std::nan("");
        std::from_chars(text, text + length, number);
        return add({name_, number});
    }

    /// Some loggers quote their numbers, and all must quote a NaN to write true JSON.
    bool String(const char* text, std::size_t length, bool) {
        double number = 0;
        const auto [end, error] = std::from_chars(text, text + length, number);
        return error == std::errc() && end == text + length
                   ? add({name_, number})
                   : add({name_, {}, {text, std::min(length, limits::logNameBytes)}});
    }

    bool Key(const char* text, std::size_t length, bool) {
        name_.resize(prefixes_.back());
        name_.append(name_.empty() ? "" : "/").append(text, std::min(length, limits::logNameBytes));
        return true;
    }

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): RapidJSON calls it by name.
    bool StartObject() {
        if (inRows() && prefixes_.size() == listDepth_) {
            name_.clear();
            row_.clear();
        }
        prefixes_.push_back(name_.size());
        return prefixes_.size() <= limits::jsonDepth;
    }

    bool EndObject(std::size_t) {
        name_.resize(prefixes_.back());
        prefixes_.pop_back();
        if (inRows() && prefixes_.size() == listDepth_) {
            take_(row_);
        }
        return true;
    }

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): RapidJSON calls it by name.
    bool StartArray() {
        itemsInList_ = 0;
        if (lists_++ == 0) {
            listHasRows_ = take_ && name_ == listKey_ && prefixes_.size() <= 1;
            listDepth_ = prefixes_.size();
        }
        return lists_ <= limits::jsonDepth;
    }

    bool EndArray(std::size_t) {
        --lists_;
        return true;
    }

private:
    bool inRows() const { return lists_ == 1 && listHasRows_; }

    bool add(LogCell cell) {
        const std::size_t depth = listHasRows_ && lists_ > 0 ? lists_ - 1 : lists_;
        // A scheduler gives a list with each group's rate.
        const bool isOfGroup = depth == 1 && meaningOf(name_).meaning == Meaning::Rate;
        if (isOfGroup && itemsInList_++ > 0) {
            cell.name += cat("/", itemsInList_ - 1);
        }
        if (depth == 0 || isOfGroup) {
            (depth == lists_ ? outer_ : row_).push_back(std::move(cell));
        }
        return true;
    }

    LogRow& outer_;
    std::string_view listKey_;
    const std::function<void(const LogRow&)>& take_;
    LogRow row_;
    std::string name_;
    /// The length of each open object's own name.
    std::vector<std::size_t> prefixes_;
    std::size_t lists_ = 0;
    std::size_t listDepth_ = 0;
    std::size_t itemsInList_ = 0;
    bool listHasRows_ = false;
};
// NOLINTEND(readability-identifier-naming)

} // namespace

JsonRows readJsonRows(std::string_view text, std::string_view listKey,
                      const std::function<void(const LogRow&)>& take) {
    JsonRows read;
    RowCollector collector(read.outer, listKey, take);
    rapidjson::MemoryStream stream(text.data(), text.size());
    constexpr unsigned flags = rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseTrailingCommasFlag;
    if (const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, collector); !result) {
        read.fault =
            result.Code() == rapidjson::kParseErrorTermination ? "it is nested too deeply" : "it is not JSON";
        read.offset = stream.Tell();
    }
    return read;
}

} // namespace lrlab
