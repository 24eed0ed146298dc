#include "core/client/engine_kinds.h"

#include "core/base/input_error.h"

#include <algorithm>
#include <filesystem>

namespace lrlab {
namespace {

struct EngineKind : Kind {
    std::string (*command)(const Spec&, const std::string& script) = nullptr;
};

Field textField(const char* name, const char* label, const char* help, const char* placeholder = "") {
    return {.name = name, .label = label, .help = help, .type = FieldType::Text, .placeholder = placeholder};
}

Field required(Field field) {
    field.required = true;
    return field;
}

Field defaulted(Field field, const char* fallback) {
    field.fallback = std::string(fallback);
    return field;
}

Field nameField() { return required(textField("name", "Name", "What the device menu calls it.")); }

Field programField() {
    return defaulted(textField("program", "lrlab-cli", "The program's name or path over there."),
                     "lrlab-cli");
}

Field pythonField() {
    return defaulted(
        textField("python", "Python",
                  "For your own models: an interpreter over there with PyTorch and lrlab's package."),
        "python3");
}

/// ` FLAG` and the field's value, if it has one.
std::string option(const Spec& spec, const char* field, const char* flag) {
    const Value* value = spec.find(field);
    if (!value) {
        return {};
    }
    const auto* text = std::get_if<std::string>(value);
    return cat(" ", flag, text ? shellWord(*text) : cat(spec.whole(field)));
}

std::string furtherOptions(const Spec& spec) {
    std::string words;
    for (const std::string& word : spec.find("options") ? split(spec.text("options"), " \t") : Strings()) {
        words += ' ' + shellWord(word);
    }
    return words;
}

std::string programOverThere(const Spec& spec, const std::string& script) {
    return script.empty() ? shellWord(spec.text("program")) + " serve"
                          : cat(shellWord(spec.text("python")), " -m lrlab ", shellWord(script));
}

/// It asks for no password, which nobody could type, and notices a dead connection within a minute.
std::string overSsh(const Spec& spec, const std::string& options, const std::string& command) {
    return cat("ssh", options, " -T -o BatchMode=yes -o ServerAliveInterval=15 -- ",
               shellWord(spec.text("host")), " ",
               shellWord(command.starts_with('~') ? "exec " + command : command));
}

std::string sshCommand(const Spec& spec, const std::string& script) {
    return overSsh(spec, option(spec, "port", "-p ") + furtherOptions(spec),
                   programOverThere(spec, script) + option(spec, "device", "--device "));
}

std::string slurmCommand(const Spec& spec, const std::string& script) {
    const std::string srun =
        cat("srun --job-name=lrlab --ntasks=1", option(spec, "partition", "--partition="),
            spec.whole("gpus") > 0 ? option(spec, "gpus", "--gres=gpu:") : "",
            option(spec, "cpus", "--cpus-per-task="), option(spec, "time", "--time="), furtherOptions(spec),
            " ", programOverThere(spec, script));
    return spec.find("host") ? overSsh(spec, {}, srun) : srun;
}

std::string ownCommand(const Spec& spec, const std::string& script) {
    if (script.empty()) {
        return spec.text("command");
    }
    if (!spec.find("python_command")) {
        throw InputError("", "it has no command for Python models; edit it in the device menu");
    }
    return cat(spec.text("python_command"), " ", shellWord(script));
}

} // namespace

const Registry& engineKinds() {
    static const EngineKind ssh{
        {.name = "ssh",
         .label = "SSH",
         .help = "A machine that you log in to with a key or an agent. lrlab-cli must be installed there.",
         .fields = {nameField(), required(textField("host", "Host", "As you give it to ssh.", "me@gpu-box")),
                    wholeField("port", "Port", "The port of its SSH server.", {}, Bounds::between(1, 65535),
                               "usual"),
                    textField("device", "Device", "auto, cpu, cuda or cuda:N.", "auto"), programField(),
                    pythonField(),
                    textField("options", "Options",
                              "More words for ssh, such as -i ~/.ssh/key -J gateway.")}},
        sshCommand};
    static const EngineKind slurm{
        {.name = "slurm",
         .label = "Slurm",
         .help = "Jobs that srun starts. They hold their nodes until you choose another engine or close the "
                 "window.",
         .fields = {nameField(),
                    textField("host", "Login node", "Where srun is run, over SSH.", "this computer"),
                    textField("partition", "Partition", "The queue to wait in.", "the default"),
                    wholeField("jobs", "Jobs", "Each is an engine, and maps and repeats spread over them.",
                               1.0, Bounds::between(1, 64)),
                    wholeField("gpus", "GPUs", "For each job. An engine uses one at most.", 1.0,
                               Bounds::between(0, 1)),
                    wholeField("cpus", "Cores", "For each job.", {}, Bounds::between(1, 1024), "the default"),
                    textField("time", "Time limit", "As srun takes it, such as 2:00:00.", "the default"),
                    programField(), pythonField(),
                    textField("options", "Options",
                              "More words for srun, such as --account=lab --mem=16G.")}},
        slurmCommand};
    static const EngineKind command{
        {.name = "command",
         .label = "Command",
         .help = "Any shell command that speaks the engine protocol on its input and output.",
         .fields = {nameField(),
                    required(textField("command", "Command", "Starts the engine of the built-in models.",
                                       "docker run -i --gpus all IMAGE lrlab-cli serve")),
                    textField("python_command", "For Python",
                              "Starts the engine of your own models. The script's path is added.",
                              "docker run -i --gpus all IMAGE python -m lrlab")}},
        ownCommand};
    static const Registry kinds{&ssh, &slurm, &command};
    return kinds;
}

std::string engineCommand(const Spec& engine, const std::string& script) {
    return static_cast<const EngineKind&>(engine.kind()).command(engine, script);
}

std::string logFeedCommand(const Spec& engine, const std::string& path, const std::string& run) {
    // A Slurm engine's options are srun's.
    const std::string options =
        engine.kind().findField("port") ? option(engine, "port", "-p ") + furtherOptions(engine) : "";
    return overSsh(engine, options,
                   cat(shellWord(engine.text("program")), " log --feed",
                       run.empty() ? "" : " " + shellWord("--run=" + run), " -- ", shellWord(path)));
}

std::int64_t engineCopies(const Spec& engine) { return engine.find("jobs") ? engine.whole("jobs") : 1; }

std::string pythonEngineCommand(const std::string& interpreter, const std::string& packageFolder,
                                const std::string& script) {
    // -m would put the working folder first on the path, where any file could stand in for the package.
    constexpr const char* launch = "import runpy, sys; sys.path[0] = sys.argv.pop(1); "
                                   "runpy.run_module(\"lrlab\", run_name=\"__main__\", alter_sys=True)";
    return cat(shellWord(interpreter), " -c ", shellWord(launch), " ", shellWord(packageFolder), " ",
               shellWord(script));
}

std::string pythonPackageFolder(const std::string& programFolder) {
    return (std::filesystem::path(programFolder) / "../share/lrlab/python").lexically_normal();
}

std::string shellWord(std::string_view text) {
    if (text.starts_with("~/") && text.size() > 2 && text[2] != '~') {
        return "~/" + shellWord(text.substr(2));
    }
    const bool plain = !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
        return (letter < 128 && std::isalnum(letter) != 0) ||
               std::string_view("@%+=:,./_-").find(static_cast<char>(letter)) != std::string_view::npos;
    });
    return plain ? std::string(text) : cat("'", replaceAll(std::string(text), "'", R"('\'')"), "'");
}

} // namespace lrlab
