#include "app/cli/config_flags.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/base/files.h"
#include "core/export/config_export.h"
#include "core/export/python_text.h"
#include "core/project/patterns.h"
#include "core/project/read_files.h"
#include "core/schema/field_text.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace {

struct ExportFlags {
    TrainingFlags script;
    std::string project;
    std::string target;
    std::string config;
    ImportOptions answers;
    std::string output;
    Strings matches;
    ExportOptions options;
};

/// A group's name may hold `=` itself, so the longest one that fits is meant.
void addMatch(ExportOptions& options, const std::string& text, const Plan& plan) {
    Strings names;
    std::size_t length = 0;
    for (const GroupPlan& group : plan.groups) {
        names.push_back(group.name);
        length = text.starts_with(group.name + "=") ? std::max(length, group.name.size()) : length;
    }
    if (length == 0) {
        const std::size_t equals = text.find('=');
        throw InputError("--match", equals == std::string::npos
                                        ? "expected GROUP=PATTERN, got " + quote(text)
                                        : unknownName("group", text.substr(0, equals), names));
    }
    std::ranges::move(splitPatterns(text.substr(length + 1)),
                      std::back_inserter(options.patterns[text.substr(0, length)]));
}

template <class Work> auto advising(const Work& work) {
    try {
        return namingFlags(work);
    } catch (const ExportRefusal& refusal) {
        throw InputError(
            refusal.field(),
            cat(refusal.problem(),
                refusal.nearest.empty() ? "" : cat(". The nearest target that can is ", refusal.nearest),
                refusal.approximable ? ". --approximate exports it anyway and says what differs" : ""));
    }
}

void exportIntoConfig(const ExportFlags& flags, const Plan& plan) {
    const ConfigSource source = concerning(flags.config, [&] { return readConfigSource(flags.config); });
    const ConfigExport made = concerning(flags.config, [&] {
        return advising([&] { return exportInto(plan, source, flags.options, flags.answers); });
    });
    const Strings compromises = concerning(flags.project, [&] {
        return advising(
            [&] { return settleCompromises(made.rewrite.gaps.compromises, flags.options.approximate); });
    });
    printNotice(cat(flags.config, ": written as ", made.trainer->traits.source,
                    made.rewrite.edits.empty() ? ", with no change" : ""));
    for (const Strings& notices : {made.rewrite.edits, compromises, made.notices}) {
        std::ranges::for_each(notices, printNotice);
    }
    if (std::error_code absent; flags.output.empty() || flags.output == "-") {
        std::cout << made.bytes;
    } else if (!std::filesystem::equivalent(flags.output, flags.config, absent)) {
        writeFile(flags.output, made.bytes);
    } else if (!saveConfig(source, made.bytes)) {
        throw InputError(flags.config, "another program has just changed it, so nothing was written");
    }
}

void exportToTarget(const ExportFlags& flags, const ExportTarget& target, const PlanPtr& plan) {
    Export prepared = concerning(
        flags.project, [&] { return advising([&] { return prepareExport(target, plan, flags.options); }); });
    for (const std::string& notice : prepared.notices) {
        printNotice(notice);
    }
    if (!prepared.resuming.empty()) {
        printNotice(prepared.resuming);
    }
    if (flags.output.empty() || flags.output == "-") {
        prepared.write(std::cout);
    } else {
        writeFile(flags.output, prepared.write);
        prepared.usage =
            replaceAll(prepared.usage, pythonString(prepared.fileName), pythonString(flags.output));
    }
    if (!prepared.usage.empty() && std::cout.flush()) {
        std::cerr << "# To load it:\n" << prepared.usage;
    }
}

void exportAsAsked(ExportFlags flags) {
    if (flags.target.empty() == flags.config.empty()) {
        throw InputError("--to", flags.target.empty() ? "missing; give it, or --into CONFIG"
                                                      : "give it or --into, not both");
    }
    const ExportTarget* target = flags.target.empty() ? nullptr : &findExportTarget(flags.target, "--to");
    const Project written = readChecked(flags.project);
    const PlanPtr plan = loadPlan(flags.project, written, flags.script);
    under("--output", [&] { requireUnread(flags.output, written, flags.project); });
    for (const std::string& text : flags.matches) {
        addMatch(flags.options, text, *plan);
    }
    if (flags.options.lacksEpoch(plan->timeline)) {
        throw InputError(flags.project,
                         "--per-epoch: the length of your epochs is unknown; give --steps-per-epoch too");
    }
    flags.options.answers = flags.answers.answers;
    target ? exportToTarget(flags, *target, plan) : exportIntoConfig(flags, *plan);
}

} // namespace

void addExportCommand(CLI::App& app) {
    Strings targets;
    for (const Kind* target : exportTargets()) {
        targets.push_back(target->name);
    }
    const auto given = std::make_shared<ExportFlags>();
    CLI::App& command = *app.add_subcommand("export", "Write the schedule for your own training code");
    command.add_option("PROJECT", given->project, "A project file")->required();
    command.add_option("--to", given->target, "One of " + join(targets, ", "));
    command.add_option("--into", given->config, "A trainer's config or launch script to put the design in")
        ->type_name("CONFIG");
    command.add_option("-o,--output", given->output, "A file, in place of standard output");
    addCountOption(command, "--steps", given->options.steps,
                   "Your run's updates; the design keeps its shape");
    addCountOption(command, "--steps-per-epoch", given->options.stepsPerEpoch,
                   "The updates in one of your epochs");
    addCountOption(command, "--accumulate", given->options.accumulate,
                   "The batches whose gradients make one of your steps");
    command.add_flag("--per-epoch", given->options.perEpoch, "Your loop steps the scheduler once an epoch");
    command.add_option("--match", given->matches, "A group's patterns in your model; may be repeated")
        ->type_name("GROUP=PATTERN[,...]")
        ->allow_extra_args(false);
    command.add_flag("--approximate", given->options.approximate,
                     "Take the nearest that the target can do, and state the largest error");
    command.add_flag("--spare-norms", given->options.spareNorms,
                     "No weight decay on biases and norms, as with the project's spare_norms");
    addConfigOptions(command, given->answers);
    addPythonOptions(command, given->script);
    command.callback([given] { exportAsAsked(*given); });
}

} // namespace lrlab::cli
