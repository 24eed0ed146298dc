#include "core/configs/config.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/configs/schedule_keys.h"
#include "core/configs/section.h"
#include "core/configs/syntax/detection.h"
#include "core/configs/syntax/flag_editor.h"
#include "core/configs/syntax/tree_editor.h"

namespace lrlab {
namespace {

namespace fs = std::filesystem;

void requireSmall(const std::string& text) {
    if (text.size() > configBytes) {
        throw InputError("", cat("the config is larger than the limit of ", configBytes >> 20U, " MB"));
    }
}

Config parseSettings(const std::string& text, const fs::path& file) {
    if (isToml(text, file)) {
        return {text, file, Syntax::Toml, parseToml(text)};
    }
    std::optional<ParsedText> parsed = readDocument(text, file);
    if (!parsed || !parsed->values.is_object()) {
        throw InputError("", isPython(text)
                                 ? "the file is Python, which lrlab never runs; paste its trainer's flags"
                                 : "expected settings in YAML, JSON or TOML, or a command with flags");
    }
    return {text, file, parsed->syntax, std::move(parsed->values)};
}

void readBase(Config& config, const std::string& name) {
    fs::path file = fileNamedBy(config, name);
    // kohya adds the ending itself.
    file = file.empty() ? fileNamedBy(config, name + ".toml") : file;
    if (file.empty() || file.extension() == ".py") {
        config.unreadBase = name;
        return;
    }
    config.base =
        under(name, [&] { return parseSettings(decodeText(readFile(file, configBytes)), file).own; });
    config.notices.push_back(cat("what the flags do not give is from ", quote(name)));
}

Json scheduleOf(const CommandLine& line) {
    Json schedule = line.values();
    for (const Flag& flag : line.flags) {
        if (!std::ranges::any_of(flag.path, shapesRate) && !flag.path.back().ends_with("steps") &&
            flag.path.back().find("decay") == std::string::npos && !flag.path.front().starts_with("opt")) {
            schedule = changed(std::move(schedule), {{flag.path, nullptr}});
        }
    }
    return schedule;
}

Config parseCommand(const std::string& text, const fs::path& file, const ImportOptions& options) {
    constexpr std::size_t mostCommands = 100;
    if (trim(text).find('\r') != std::string::npos && text.find('\n') == std::string::npos) {
        throw InputError("", "the script's lines end in a carriage return alone, so a shell reads them as "
                             "one; save it with line feeds");
    }
    const shell::Script script = shell::readScript(text);
    const std::vector<CommandLine> lines = commandLinesOf(script, text);
    if (lines.empty() || lines.size() > mostCommands) {
        throw InputError(
            "", lines.empty() ? "the file is a shell script, and none of its commands has a schedule's flags"
                              : cat("the script starts more than the limit of ", mostCommands, " trainings"));
    }
    Strings names(lines.size());
    Config config{text, file, Syntax::Flags};
    for (std::size_t i = 0; i < lines.size(); ++i) {
        names[i] = cat(i + 1, " (line ", lines[i].line, ")");
        const bool isChosen =
            options.run == names[i] || options.run == cat(i + 1) || options.run.starts_with(cat(i + 1, " "));
        if (isChosen || (options.run.empty() && scheduleOf(lines[i]) == scheduleOf(lines[0]))) {
            config.commands.push_back(i);
        }
    }
    if (config.commands.size() != (options.run.empty() ? lines.size() : 1)) {
        throw ImportQuestion(ImportQuestion::Need::Run, "",
                             cat("the script has commands with different schedules: ", listed(names)), names);
    }
    const CommandLine& line = lines[config.commands.front()];
    config.own = line.values();
    config.program = join(line.program, " ");
    const auto agrees = [&](std::size_t other) { return lines[other].processes == line.processes; };
    config.processes = std::ranges::all_of(config.commands, agrees) ? line.processes : std::nullopt;
    if (!line.baseName.empty()) {
        readBase(config, line.baseName);
    }
    if (!script.sourced.empty()) {
        config.notices.push_back(
            cat(quote(script.sourced), " may set the script's variables again, and is not read"));
    }
    if (!line.unseen.empty()) {
        config.notices.push_back(cat(quote(line.unseen), " may add flags, which are not seen here"));
    }
    return config;
}

} // namespace

Json Config::values(const Changes& changes) const {
    if (base.empty()) {
        return changed(own, changes);
    }
    Json all = base;
    all.update(changed(own, changes), true);
    return all;
}

bool Config::sets(const KeyPath& path) const {
    return !valueAt(own, path).is_null() || !valueAt(base, path).is_null();
}

bool Config::setsAny(const Strings& keys) const {
    return std::ranges::any_of(
        keys, [&](const std::string& key) { return own.contains(key) || base.contains(key); });
}

Config parseConfig(const std::string& text, const fs::path& file, const ImportOptions& options) {
    requireSmall(text);
    return isShellScript(text, file) ? parseCommand(text, file, options) : parseSettings(text, file);
}

std::string textWith(const Config& config, const Changes& changes, char dash) {
    if (config.syntax != Syntax::Flags) {
        return withTreeChanges(config.text, config.syntax, config.own, changes, shapesRate);
    }
    std::string text = config.text;
    for (const std::size_t command : config.commands) {
        text = withFlagChanges(std::move(text), command, changes, dash);
    }
    return text;
}

fs::path fileNamedBy(const Config& config, const std::string& name) {
    std::error_code absent;
    if (config.file.empty()) {
        return fs::is_regular_file(name, absent) ? name : "";
    }
    for (fs::path folder = config.file.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (fs::is_regular_file(folder / name, absent)) {
            return folder / name;
        }
    }
    return {};
}

} // namespace lrlab
