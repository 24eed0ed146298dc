#include "core/configs/syntax/places.h"

#include "core/base/input_error.h"
#include "core/base/rapid_json.h"

namespace lrlab {
namespace {

/// The parser tells where each token ends, and the next begins after the punctuation and comments that
/// follow.
class JsonLocator : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonLocator> {
public:
    JsonLocator(const std::string& text, const rapidjson::MemoryStream& stream)
        : text_(text), stream_(stream) {}

    Place root() { return std::move(open_.front().entries.at(0)); }

    // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method): RapidJSON's
    bool Default() {
        open_.back().entries.push_back(placed({}));
        return true;
    }
    bool Key(const char* key, rapidjson::SizeType length, bool) {
        key_.assign(key, length);
        keyBegin_ = token().begin;
        return true;
    }
    bool StartObject() { return enter(false); }
    bool StartArray() { return enter(true); }
    bool EndObject(rapidjson::SizeType) { return leave(); }
    bool EndArray(rapidjson::SizeType) { return leave(); }
    // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

private:
    Span token() {
        std::size_t at = text_.find_first_not_of(" \t\r\n,:", read_);
        while (text_[at] == '/') {
            at = text_[at + 1] == '/' ? text_.find('\n', at) : text_.find("*/", at + 2) + 2;
            at = text_.find_first_not_of(" \t\r\n,:", at);
        }
        read_ = stream_.Tell();
        return {at, read_};
    }

    Place placed(Place place) {
        const Place& owner = open_.back();
        place.span = token();
        place.key = owner.isList ? cat(owner.entries.size()) : key_;
        place.keyBegin = owner.isList ? place.span.begin : keyBegin_;
        return place;
    }

    bool enter(bool isList) {
        open_.push_back(placed({.form = Place::Form::Brackets, .isList = isList}));
        return true;
    }

    bool leave() {
        Place done = std::move(open_.back());
        open_.pop_back();
        done.span.end = token().end;
        open_.back().entries.push_back(std::move(done));
        return true;
    }

    const std::string& text_;
    const rapidjson::MemoryStream& stream_;
    std::vector<Place> open_{1};
    std::size_t read_ = 0;
    std::string key_;
    std::size_t keyBegin_ = 0;
};

} // namespace

Place jsonPlaces(const std::string& text) {
    using namespace rapidjson;
    MemoryStream stream(text.data(), text.size());
    JsonLocator locator(text, stream);
    if (Reader().Parse < kParseCommentsFlag | kParseNanAndInfFlag |
        kParseNumbersAsStringsFlag > (stream, locator).IsError()) {
        throw InputError("", "the JSON cannot be changed in place; save it again as plain JSON");
    }
    return locator.root();
}

} // namespace lrlab
