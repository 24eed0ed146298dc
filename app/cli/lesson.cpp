#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "core/lessons/checking.h"
#include "core/protocol/wire_json.h"

#include <iostream>

namespace lrlab::cli {
namespace {

struct LessonArguments {
    std::string file;
    TrainingFlags flags;
};

void check(const LessonArguments& given) {
    const Lesson lesson = concerning(given.file, [&] { return readLesson(given.file); });
    EngineSession session(given.flags);
    Step claims = 0;
    Step failed = 0;
    const Conductor engine{session.sender(), [&](Experiment& experiment) { session.conduct(experiment); }};
    checkLesson(lesson, engine, [&](const Verdict& verdict) {
        Json json{{"page", verdict.page + 1}, {"says", verdict.claim.says}, {"holds", verdict.holds}};
        for (const auto& [text, values] : verdict.terms) {
            json["terms"][text] = wire::fromNumbers(values);
        }
        std::cout << jsonLine(json) << '\n' << std::flush;
        ++claims;
        failed += verdict.holds ? 0 : 1;
    });
    if (failed > 0) {
        throw std::runtime_error(
            cat(given.file, ": ", failed, " of ", counted(claims, "claim"), " did not hold"));
    }
    if (claims == 0) {
        printNotice(given.file + ": the file is sound, and has no claims to check");
    }
}

} // namespace

void addLessonCommand(CLI::App& app) {
    const auto given = std::make_shared<LessonArguments>();
    CLI::App& command =
        *app.add_subcommand("lesson", "Run a lesson's claims and print whether each holds, as lines of JSON");
    command.add_option("LESSON", given->file, "A lesson's YAML file")->required();
    addEngineOptions(command, given->flags.engine);
    command.callback([given] { check(*given); });
}

} // namespace lrlab::cli
