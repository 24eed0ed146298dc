#include "core/logs/audit.h"
#include "app/cli/log_flags.h"
#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/base/json.h"

#include <iostream>

namespace lrlab::cli {
namespace {

struct AuditFlags {
    std::string project;
    TrainingFlags script;
    LogSettings log;
    bool check = false;
};

void auditLog(const AuditFlags& flags) {
    const PlanPtr plan = loadPlan(flags.project, readChecked(flags.project), flags.script);
    const LogPtr log = readNamedLog(flags.log, plan->timeline.stepsPerEpoch);
    const Audit found = concerning(flags.log.address.path, [&] {
        try {
            return audit(*plan, *log);
        } catch (const InputError& error) {
            throw InputError(
                "", cat(error.what(), "; give ",
                        log->roles().of(Meaning::Rate).empty() ? "--lr NAME" : "--steps-per-epoch N"));
        }
    });
    const bool isWhole = found.amount == std::floor(found.amount) && found.amount < limits::wholeNumber;
    const Json amount = isWhole ? Json(std::llround(found.amount)) : Json(found.amount);
    std::cout << jsonLine({{"cause", causeName(found.fault)},
                           {"amount", found.fault == RateFault::None ? Json() : amount},
                           {"reason", found.reason}})
              << '\n';
    if (flags.check && found.fault != RateFault::None) {
        throw std::runtime_error("the logged rate is not the design's");
    }
}

} // namespace

void addAuditCommand(CLI::App& app) {
    const auto given = std::make_shared<AuditFlags>();
    CLI::App& command = addProjectCommand(
        app, "audit", "Say whether a log's rate is the design's, and if not why, as JSON", given->project);
    addLogOptions(command, "LOG", given->log);
    addCountOption(command, "--steps-per-epoch", given->log.choices.epochSteps,
                   "For a log that counts epochs, in place of the design's");
    command.add_flag("--check", given->check, "Exit with 1 when it is not");
    addPythonOptions(command, given->script);
    command.callback([given] { auditLog(*given); });
}

} // namespace lrlab::cli
