#include "core/configs/syntax/command_line.h"

#include "core/base/input_error.h"
#include "core/configs/schedule_keys.h"
#include "core/configs/section.h"

#include <algorithm>
#include <cctype>

namespace lrlab {
namespace {

using shell::Word;

constexpr std::size_t mostWords = 10'000;

bool startsFlag(std::string_view text) {
    const std::size_t dashes = text.find_first_not_of('-');
    return (dashes == 1 || dashes == 2) && std::isalpha(static_cast<unsigned char>(text[dashes])) != 0;
}

/// A text in quotes that has flags in it is a command for another shell, as after `bash -c`.
std::vector<Word> unnested(const std::vector<Word>& words) {
    std::vector<Word> all;
    for (const Word& word : words) {
        std::vector<Word> inner = shell::fieldsOf(word, true);
        const auto isFlag = [&](const Word& one) {
            const std::string text = shell::textOf(one);
            return text.starts_with("--") && (&one != inner.data() || text.find('=') == std::string::npos);
        };
        if (std::ranges::any_of(inner, isFlag)) {
            std::ranges::move(inner, std::back_inserter(all));
        } else {
            all.push_back(word);
        }
    }
    if (all.size() > mostWords) {
        throw InputError("", cat("a command has more than the limit of ", grouped(mostWords), " words"));
    }
    return all;
}

Flag flagOf(const Word& word, bool isAssignment) {
    const auto equals = std::ranges::find(word, "=", &shell::Piece::text);
    Flag flag{.name = {word.begin(), equals}, .isAssignment = isAssignment};
    const std::string name = shell::textOf(flag.name);
    flag.path =
        split(replaceAll(name.substr(std::min(name.find_first_not_of('-'), name.size())), "-", "_"), ".");
    flag.path.resize(std::clamp<std::size_t>(flag.path.size(), 1, 8));
    if (equals != word.end() && equals + 1 != word.end()) {
        flag.values.emplace_back(equals + 1, word.end());
    }
    return flag;
}

Json valueOf(const Flag& flag) {
    if (shell::isInDoubt(flag.name)) {
        return openValue("the script gives it only under a condition");
    }
    Json list = Json::array();
    for (const Word& word : flag.values) {
        const std::string text = shell::textOf(word);
        if (shell::isInDoubt(word) || text.starts_with('$')) {
            return openValue(
                text.find_first_of("$`") == std::string::npos
                    ? "it comes from a variable that the script sets under a condition"
                    : cat("it comes from ", quote(text), ", which the script does not set plainly"));
        }
        list.push_back(text);
    }
    if (list == Json::array({"None"}) || list == Json::array({"null"})) {
        return nullptr;
    }
    return list.empty() ? Json(true) : (list.size() == 1 ? list[0] : list);
}

/// Ultralytics allows spaces around it.
bool isSplitAtEquals(const Word& word, const Word& next) {
    const std::string after = shell::textOf(next);
    return after.starts_with('=') ||
           (shell::textOf(word).ends_with('=') && after.find('=') == std::string::npos);
}

class CommandReader {
public:
    CommandLine read(const shell::Command& command) {
        const std::vector<Word> words = unnested(command.words);
        for (std::size_t i = 0; i < words.size(); ++i) {
            Word word = words[i];
            while (line_.takesAssignments && i + 1 < words.size() && isSplitAtEquals(word, words[i + 1])) {
                std::ranges::copy(words[++i], std::back_inserter(word));
            }
            take(word);
        }
        for (const Word& word : command.words) {
            line_.end = std::max(line_.end, word.empty() ? 0 : word.back().trail.back().end);
        }
        const Json values = line_.values();
        for (const KeyPath& path :
             std::vector<KeyPath>{{"config_file"}, {"job", "config_file"}, {"config"}, {"c"}, {"cfg"}}) {
            const Json& name = valueAt(values, path);
            line_.baseName =
                name.is_string() ? name.get<std::string>() : (isOpen(name) ? "its config" : line_.baseName);
        }
        return std::move(line_);
    }

private:
    void take(const Word& word) {
        const std::string text = shell::textOf(word);
        const bool followsModuleFlag = !line_.flags.empty() && line_.flags.back().path == KeyPath{"m"};
        if (text.starts_with("CONFIG_FILE=")) {
            line_.baseName = text.substr(text.find('=') + 1);
        } else if (startsFlag(text)) {
            line_.flags.push_back(flagOf(word, false));
        } else if (line_.takesAssignments && (text.find('=') != std::string::npos || text == "cos_lr") &&
                   text.front() != '=') {
            line_.flags.push_back(flagOf(word, true));
        } else if (line_.flags.empty() ||
                   ((followsModuleFlag || text.ends_with(".py") || isTool(text)) &&
                    std::ranges::none_of(line_.program,
                                         [](const std::string& one) { return one.ends_with(".py"); }) &&
                    std::ranges::none_of(line_.flags,
                                         [](const Flag& flag) { return shapesRate(flag.path.back()); }))) {
            takeProgram(text);
        } else if (Flag& last = line_.flags.back();
                   last.isAssignment || (shell::isInDoubt(word) && !last.values.empty())) {
            line_.unseen = text.starts_with('$') ? text : line_.unseen;
        } else {
            last.values.push_back(word);
        }
    }

    static bool isTool(const std::string& word) {
        return word.ends_with("yolo") || word == "ultralytics" || word.ends_with("llamafactory-cli");
    }

    /// The flags so far were its launcher's.
    void takeProgram(const std::string& word) {
        const Json launcher = line_.values();
        const auto countOf = [&](const char* key) {
            return looseNumber(valueAt(launcher, {key})).value_or(0);
        };
        const double nodes = launcher.contains("nnodes") ? countOf("nnodes") : 1;
        double count = std::max(countOf("num_processes"), countOf("nproc_per_node") * nodes);
        if (!line_.program.empty() && line_.program.back().ends_with("distributed_train.sh")) {
            count = parseNumber(word).value_or(0);
        } else if (line_.program.size() == 1 && line_.program[0].starts_with("python") &&
                   word.ends_with(".py")) {
            count = 1;
        }
        line_.processes =
            count >= 1 && count <= 1e6 ? std::optional(static_cast<Step>(count)) : line_.processes;
        line_.flags.clear();
        line_.takesAssignments |= isTool(word);
        if (word.ends_with(".yaml") || word.ends_with(".yml")) {
            line_.baseName = word;
        } else if (word.find('=') == std::string::npos) {
            line_.program.push_back(word);
        }
    }

    CommandLine line_;
};

} // namespace

Json CommandLine::values() const {
    Changes settings;
    for (const Flag& flag : flags) {
        settings.push_back({flag.path, valueOf(flag)});
    }
    Json all = Json::object();
    for (const Change& setting : settings) {
        // `--a 1 2 --a.b 3` has no meaning, and must not be taken for an index.
        for (KeyPath owner; const std::string& key : std::span(setting.path).first(setting.path.size() - 1)) {
            owner.push_back(key);
            all =
                valueAt(all, owner).is_array() ? changed(std::move(all), {{owner, nullptr}}) : std::move(all);
        }
        all = changed(std::move(all), {setting});
    }
    return all;
}

std::vector<CommandLine> commandLinesOf(const shell::Script& script, std::string_view text) {
    std::vector<CommandLine> lines;
    for (const shell::Command& command : script.commands) {
        CommandLine line = CommandReader().read(command);
        const auto isOfSchedule = [](const Flag& flag) {
            return std::ranges::any_of(flag.path, shapesRate) || flag.path.back() == "steps";
        };
        const bool namesBase =
            !line.baseName.empty() &&
            (!line.flags.empty() || line.program.size() > 1 || line.baseName.ends_with(".toml")) &&
            std::ranges::none_of(line.program, [](const std::string& word) {
                return word == "bash" || word == "cp" || word == "mv" || word == "cat";
            });
        if (std::ranges::any_of(line.flags, isOfSchedule) || line.takesAssignments ||
            (namesBase && join(line.program, " ").find("train") != std::string::npos)) {
            line.line += static_cast<std::size_t>(std::ranges::count(text.substr(0, command.begin), '\n'));
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

} // namespace lrlab
