#include "core/base/yaml.h"

#include "core/base/input_error.h"
#include "core/base/limits.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <utility>

namespace lrlab {
namespace {

/// The parser holds a one-line list whole, at about a hundred bytes for each of the text's.
constexpr std::size_t largestText = std::size_t{32} << 20;
/// What anchors and aliases may copy in all, in bytes, roughly.
constexpr std::size_t copyBudget = std::size_t{128} << 20;

[[noreturn]] void refuse(const YAML::Mark& mark, const std::string& problem) {
    throw InputError(cat("line ", mark.line + 1), problem);
}

template <class Number> std::optional<Number> wholeText(std::string_view text) {
    Number value = 0;
    const auto read = std::from_chars(text.begin() + (text.starts_with('+') ? 1 : 0), text.end(), value);
    return read.ec == std::errc() && read.ptr == text.end() ? std::optional(value) : std::nullopt;
}

/// yaml-cpp's own conversions follow the locale.
Json unquotedValue(const std::string& text) {
    if (text == "true" || text == "True" || text == "TRUE") {
        return true;
    }
    if (text == "false" || text == "False" || text == "FALSE") {
        return false;
    }
    if (const auto whole = wholeText<std::int64_t>(text)) {
        return *whole;
    }
    const auto number = wholeText<double>(text);
    return number && std::isfinite(*number) ? Json(*number) : Json(text);
}

class Builder : public YAML::EventHandler {
public:
    Json takeDocument() { return std::move(document_); }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({}, mark, anchor); }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        const bool isText = tag == "!" || tag.ends_with(":str");
        add({isText ? Json(text) : unquotedValue(text), sizeof(Json) + text.size()}, mark, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (!anchors_.contains(anchor)) {
            refuse(mark, "an alias is inside what it names");
        }
        const Node& named = anchors_.at(anchor);
        checkDepth(mark, named.depth);
        add(copyOf(named, mark), mark, YAML::NullAnchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        enter(Json::array(), mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override {
        enter(Json::object(), mark, anchor);
    }
    void OnSequenceEnd() override { leave(); }
    void OnMapEnd() override { leave(); }

private:
    struct Node {
        Json value;
        std::size_t bytes = sizeof(Json);
        std::size_t depth = 0;
    };

    struct Level {
        Node node;
        YAML::Mark mark;
        YAML::anchor_t anchor = YAML::NullAnchor;
        /// Read, and waiting for its value.
        std::optional<std::string> key;
        std::set<std::string> keys;
    };

    void checkDepth(const YAML::Mark& mark, std::size_t added) const {
        if (levels_.size() + added > limits::jsonDepth) {
            refuse(mark, cat("the YAML is nested too deep; the limit is ", limits::jsonDepth, " levels"));
        }
    }

    Node copyOf(const Node& node, const YAML::Mark& mark) {
        copied_ += node.bytes;
        if (copied_ > copyBudget) {
            refuse(mark, cat("the aliases repeat more than the limit of ", copyBudget >> 20U, " MB"));
        }
        return node;
    }

    void enter(Json empty, const YAML::Mark& mark, YAML::anchor_t anchor) {
        checkDepth(mark, 1);
        levels_.push_back({.node = {.value = std::move(empty), .depth = 1}, .mark = mark, .anchor = anchor});
    }

    void leave() {
        Level level = std::move(levels_.back());
        levels_.pop_back();
        add(std::move(level.node), level.mark, level.anchor);
    }

    void add(Node node, const YAML::Mark& mark, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            anchors_[anchor] = copyOf(node, mark);
        }
        if (levels_.empty()) {
            if (!document_.is_null() && !node.value.is_null()) {
                refuse(mark,
                       document_.is_string()
                           ? "what comes before is no setting; a key needs a colon and a plain space after it"
                           : "a second YAML document starts here; keep one");
            }
            document_ = node.value.is_null() ? std::move(document_) : std::move(node.value);
            return;
        }
        Level& level = levels_.back();
        level.node.bytes += node.bytes;
        level.node.depth = std::max(level.node.depth, node.depth + 1);
        if (level.node.value.is_array()) {
            level.node.value.push_back(std::move(node.value));
        } else if (!level.key) {
            level.key = node.value.is_string() ? node.value.get<std::string>() : jsonLine(node.value);
            if (!level.keys.insert(*level.key).second) {
                refuse(mark, cat("the key ", quote(*level.key), " appears twice; keep one"));
            }
        } else if (const std::string key = *std::exchange(level.key, std::nullopt); key == "<<") {
            merge(level.node.value, node.value.is_array() ? node.value : Json::array({node.value}), mark);
        } else {
            checkRoom(level.node.value, mark);
            level.node.value[key] = std::move(node.value);
        }
    }

    static void checkRoom(const Json& object, const YAML::Mark& mark) {
        if (object.size() == limits::jsonKeys) {
            refuse(mark, cat("a mapping has more than ", grouped(limits::jsonKeys), " keys"));
        }
    }

    /// Keys that the object has already are kept.
    static void merge(Json& object, const Json& sources, const YAML::Mark& mark) {
        for (const Json& source : sources) {
            if (!source.is_object()) {
                refuse(mark, "expected a mapping after <<");
            }
            for (const auto& entry : source.items()) {
                checkRoom(object, mark);
                object.emplace(entry.key(), Json(entry.value()));
            }
        }
    }

    Json document_;
    std::vector<Level> levels_;
    std::map<YAML::anchor_t, Node> anchors_;
    std::size_t copied_ = 0;
};

} // namespace

Json parseYaml(const std::string& text) {
    if (text.size() > largestText) {
        throw InputError("", cat("the YAML is larger than the limit of ", largestText >> 20U, " MB"));
    }
    // yaml-cpp does not take a lone CR for the end of a line.
    std::string lines = text;
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(lines, '\r', '\n');
    }
    std::istringstream stream(std::move(lines));
    Builder builder;
    try {
        YAML::Parser parser(stream);
        // Counted, because yaml-cpp finds empty documents for ever at a stray comma.
        for (int documents = 1; parser.HandleNextDocument(builder); ++documents) {
            if (documents > 3) {
                throw InputError("", "not valid YAML: expected one document");
            }
        }
    } catch (const YAML::Exception& error) {
        const char* hint = text.find("\n\t") != std::string::npos ? "; indent with spaces, not tabs"
                           : text.find(":\u00a0") != std::string::npos
                               ? "; a colon has a no-break space after it"
                               : "";
        refuse(error.mark, cat("not valid YAML: ", error.msg, hint));
    }
    return builder.takeDocument();
}

} // namespace lrlab
