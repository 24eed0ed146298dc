#include "core/configs/syntax/places.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace lrlab {
namespace {

/// The parser tells only where each node begins.
class YamlLocator : public YAML::EventHandler {
public:
    explicit YamlLocator(const std::string& text) : text_(text) {}

    /// A text of nothing but comments is an empty mapping.
    Place root() {
        std::vector<Place>& documents = open_.front().entries;
        const auto found =
            std::ranges::find_if(documents, [](const Place& one) { return one.form != Place::Form::Scalar; });
        return found == documents.end() ? Place{.form = Place::Form::Lines} : std::move(*found);
    }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t) override {
        // The mark of a value that is left out is that of whatever comes next.
        const std::size_t after = key_ ? text_.find(':', key_->span.end) + 1 : placeOf(mark);
        const std::size_t begin = std::min(text_.find_first_not_of(" \t", after), text_.size());
        for (const std::string_view word : {"null", "Null", "NULL", "~"}) {
            if (text_.compare(begin, word.size(), word) == 0) {
                add({.span = {begin, begin + word.size()}});
                return;
            }
        }
        add({.span = {after, after}});
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override {
        add({.span = {placeOf(mark), wordEnd(placeOf(mark))}});
    }

    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  const std::string& value) override {
        const std::size_t begin = pastProperties(placeOf(mark));
        const bool isQuoted = text_[begin] == '"' || text_[begin] == '\'';
        const bool isPlain = text_.compare(begin, value.size(), value) == 0;
        add({.span = {begin, isQuoted ? quoteEnd(begin) : begin + (isPlain ? value.size() : 0)},
             .hasEnd = isQuoted || isPlain},
            value);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                         YAML::EmitterStyle::value style) override {
        enter(mark, style, true);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                    YAML::EmitterStyle::value style) override {
        enter(mark, style, false);
    }
    void OnSequenceEnd() override { leave(); }
    void OnMapEnd() override { leave(); }

private:
    std::size_t placeOf(const YAML::Mark& mark) const {
        return std::min(static_cast<std::size_t>(std::max(0, mark.pos)), text_.size());
    }

    std::size_t wordEnd(std::size_t at) const {
        return std::min(text_.find_first_of(" \t\r\n,]}", at), text_.size());
    }

    /// Past an anchor and a tag.
    std::size_t pastProperties(std::size_t at) const {
        while (text_[at] == '&' || text_[at] == '!') {
            at = std::min(text_.find_first_not_of(" \t\r\n", wordEnd(at)), text_.size());
        }
        return at;
    }

    std::size_t quoteEnd(std::size_t begin) const {
        const char mark = text_[begin];
        std::size_t at = begin + 1;
        for (; at < text_.size(); ++at) {
            if (mark == '"' ? text_[at] == '\\' : text_.compare(at, 2, "''") == 0) {
                ++at;
            } else if (text_[at] == mark) {
                break;
            }
        }
        return std::min(at + 1, text_.size());
    }

    Place named(Place place) {
        const std::optional<Place> key = std::exchange(key_, std::nullopt);
        place.key = key ? key->key : cat(open_.back().entries.size());
        place.keyBegin = key ? key->span.begin : place.span.begin;
        return place;
    }

    void add(Place place, const std::string& value = {}) {
        if (open_.back().isList || key_) {
            open_.back().entries.push_back(named(std::move(place)));
        } else {
            key_ = std::move(place);
            key_->key = value;
        }
    }

    void enter(const YAML::Mark& mark, YAML::EmitterStyle::value style, bool isList) {
        const std::size_t begin = pastProperties(placeOf(mark));
        open_.push_back(
            named({.form = style == YAML::EmitterStyle::Flow ? Place::Form::Brackets : Place::Form::Lines,
                   .isList = isList,
                   .span = {begin, begin + 1}}));
    }

    void leave() {
        Place done = std::move(open_.back());
        open_.pop_back();
        if (!done.entries.empty()) {
            done.span.end = done.entries.back().span.end;
            done.hasEnd = done.entries.back().hasEnd;
        }
        if (done.form == Place::Form::Brackets) {
            std::size_t at = text_.find_first_of("#]}", done.span.end);
            while (at != std::string::npos && text_[at] == '#') {
                at = text_.find_first_of("#]}", lineEndAt(text_, at));
            }
            done.span.end = at == std::string::npos ? text_.size() : at + 1;
        }
        open_.back().entries.push_back(std::move(done));
    }

    const std::string& text_;
    std::vector<Place> open_{{.isList = true}};
    /// Read, and waiting for its value.
    std::optional<Place> key_;
};

} // namespace

Place yamlPlaces(const std::string& text) {
    std::string lines = text;
    if (lineEndOf(text) == "\r") {
        std::ranges::replace(lines, '\r', '\n');
    }
    std::istringstream stream(lines);
    YAML::Parser parser(stream);
    YamlLocator locator(text);
    // Empty documents may come first, and `parseYaml` allows no more than these.
    for (int documents = 0; documents < 3 && parser.HandleNextDocument(locator);) {
        ++documents;
    }
    return locator.root();
}

} // namespace lrlab
