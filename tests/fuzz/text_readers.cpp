#include "tests/fuzz/text_readers.h"

#include "core/analysis/seed_results.h"
#include "core/base/input_error.h"
#include "core/base/long_work.h"
#include "core/client/run.h"
#include "core/export/config_export.h"
#include "core/import/import.h"
#include "core/project/curve_json.h"
#include "core/project/project_file.h"
#include "core/protocol/wire.h"
#include "core/store/metrics_file.h"
#include "tests/fuzz/log_readers.h"
#include "tests/fuzz/readers.h"

#include <cmath>
#include <sstream>

namespace lrlab::test {
namespace {

void checkValues(const Plan& plan) {
    for (const Step step : {Step{0}, plan.timeline.steps / 3, plan.timeline.steps - 1}) {
        for (std::size_t group = 0; group < plan.groups.size(); ++group) {
            for (const Channel channel : allChannels) {
                const double value = plan.value(group, channel, step).value_or(0);
                require(std::isfinite(value) && value >= 0, cat(channelName(channel), " is ", value));
            }
        }
    }
}

std::string tryProject(std::string_view input) {
    Project project;
    try {
        project = parseProject(std::string(input)).project;
        // A formula is checked at every step, which is slow and finds nothing more.
        if (project.length.amount() > 1e4 && input.find("formula") != std::string_view::npos) {
            return "too long to try";
        }
        // As in the window, which reads none of the files that a project names.
        project.described = project.described.value_or(Description());
        checkValues(*makePlan(project));
    } catch (const InputError& error) {
        return error.what();
    }
    const std::string written = projectText(project);
    require(projectText(parseProject(written).project) == written, "a saved project reads the same");
    return {};
}

/// Checking a formula of millions of steps finds nothing more.
struct Impatience : WorkDisplay {
    bool show(const std::string&, double) override { return false; }
    void hide() override {}
};

std::string tryConfig(std::string_view input) {
    const Impatience impatience;
    try {
        const ConfigSource source{{}, std::string(input)};
        Project project = importText(input, {.stepsPerEpoch = 10}).project;
        if (!project.config || project.length.amount() > 1e4 || trim(input).starts_with("```")) {
            return "no short config";
        }
        require(exportInto(*makePlan(project), source, {}, {}).bytes == input,
                "an unchanged design changes no byte");
        project.length = Duration::ofSteps(200);
        project.groups.clear();
        project.curves[Channel::Lr] =
            curveOf({{"kind", "wsd"}, {"peak", 0.25}, {"warmup", 20}, {"decay", 50}});
        project.curves[Channel::WeightDecay] = curveOf({{"kind", "constant"}, {"value", 0.125}});
        exportInto(*makePlan(project), source, {}, {});
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

template <class Take> std::string forEachLine(std::string_view input, const Take& take) {
    LineBuffer lines;
    lines.append(input.substr(0, input.size() / 2));
    lines.append(input.substr(input.size() / 2));
    lines.append("\n");
    try {
        while (const std::optional<std::string> line = lines.next()) {
            take(*line);
        }
    } catch (const ProtocolError& error) {
        return error.what();
    }
    return {};
}

std::string tryRequests(std::string_view input) {
    Strings written;
    std::string refusal =
        forEachLine(input, [&](const std::string& line) { written.push_back(encode(decodeRequest(line))); });
    for (const std::string& line : written) {
        require(encode(decodeRequest(line)) == line, "a request reads the same again");
    }
    return refusal;
}

std::string tryEvents(std::string_view input) {
    static const PlanPtr plan = makePlan(
        parseProject(R"({"lrlab": 1, "steps": 4, "lr": 0.1, "model": {"kind": "surface"}})").project);
    Run run(plan, [](const Request&) {}, {.fetchCheckpoint = true, .sampleGroups = true});
    run.start();
    run.snapshot([](const RunRecord&) {});
    std::string refusal = forEachLine(input, [&](const std::string& line) {
        if (std::optional<Event> event = decodeEvent(line)) {
            encode(*event);
            std::visit(
                [&](auto& message) {
                    if constexpr (requires { message.run; }) {
                        message.run = message.run == 1 ? run.id() : 0;
                    }
                },
                *event);
            run.receive(*event);
        }
    });
    run.progress();
    run.record().score();
    collapsed(run.record());
    std::ostringstream metrics;
    writeMetrics(metrics, run.record(), {});
    return refusal;
}

} // namespace

std::string tryReader(const std::string& reader, std::string_view input,
                      const std::filesystem::path& folder) {
    if (reader.starts_with("log-")) {
        return tryLog(reader, input, folder);
    }
    if (reader == "config") {
        return tryConfig(input);
    }
    if (reader == "project") {
        return tryProject(input);
    }
    if (reader == "requests" || reader == "events") {
        return reader == "events" ? tryEvents(input) : tryRequests(input);
    }
    return tryInput(reader, input, folder);
}

} // namespace lrlab::test
