#include "core/base/overloaded.h"
#include "core/optimizers/optimizer_kind.h"
#include "core/project/project.h"
#include "core/protocol/wire_json.h"
#include "core/schema/spec_json.h"

namespace lrlab {
namespace {

using wire::whole;

Spec checkedSpec(const Json& object, const char* key, const Registry& registry,
                 const char* selector = "kind") {
    Spec spec = readSpec(object.at(key), registry, key, selector);
    checkSpec(spec, key);
    return spec;
}

Json fromTask(const Task& task) {
    Json json{{"model", writeSpec(task.model)}, {"seed", task.seed}, {"accumulate", task.accumulate}};
    if (task.data) {
        json["data"] = writeSpec(*task.data, "source");
    }
    if (task.clipNorm) {
        json["clip_norm"] = *task.clipNorm;
    }
    if (task.ema) {
        json["ema"] = *task.ema;
    }
    if (task.data && !task.edition.empty()) {
        json["edition"] = task.edition;
    }
    return json;
}

Task toTask(const Json& json) {
    const Spec settings = readFields(json, settingsKind(), "");
    checkSpec(settings, "");
    const auto data = json.contains("data")
                          ? std::optional(checkedSpec(json, "data", dataSources(), "source"))
                          : std::nullopt;
    Task task = makeTask(data, checkedSpec(json, "model", modelKinds()), settings);
    task.edition = json.value("edition", "");
    return task;
}

/// A list only when there is a switch, which an engine that knows none then refuses and does not overlook.
/// `spare_norms` stands in each optimizer for the same reason.
Json fromStages(const Stages& stages, bool sparesNorms) {
    Json list = Json::array();
    for (const Stage& stage : stages) {
        list.push_back(writeSpec(
            stage.from == 0 ? stage.optimizer : stage.optimizer.with("at", Duration::ofSteps(stage.from))));
        if (sparesNorms) {
            list.back()["spare_norms"] = true;
        }
    }
    return list.size() == 1 ? list.front() : list;
}

void readStages(const Json& json, GroupSetup& group) {
    Stages& stages = group.stages;
    for (Json item : json.is_array() && !json.empty() ? json : Json::array({json})) {
        if (item.contains("spare_norms")) {
            group.sparesNorms = item.at("spare_norms").get<bool>();
            item.erase("spare_norms");
        }
        const Spec optimizer = checkedSpec({{"optimizer", item}}, "optimizer", optimizerKinds());
        const Step from = stages.empty() ? 0 : whole(item, "at", stages.back().from + 1);
        stages.push_back({from, optimizer.with("at", std::nullopt)});
    }
}

Json fromGroup(const GroupSetup& group) {
    Json json{{"name", group.name},
              {"parameters", group.parameters},
              {"optimizer", fromStages(group.stages, group.sparesNorms)},
              {"lr_scale", group.lrScale},
              {"thaws_at", group.thawsAt}};
    for (const Channel channel : allChannels) {
        if (const auto curve = group.curves[channel]) {
            json["curves"][channelName(channel)] = *curve;
        }
    }
    return json;
}

GroupSetup toGroup(const Json& json) {
    GroupSetup group{.name = json.at("name").get<std::string>(),
                     .parameters = json.at("parameters").get<Strings>(),
                     .lrScale = json.value("lr_scale", 1.0),
                     .thawsAt = json.contains("thaws_at") ? whole(json, "thaws_at") : 0};
    readStages(json.at("optimizer"), group);
    for (const Channel channel : allChannels) {
        if (std::ranges::any_of(group.stages, [&](const Stage& stage) {
                return stage.kind().fallback(channel).has_value();
            })) {
            group.curves[channel] = whole(json.at("curves"), channelName(channel), 0, limits::messageBytes);
        }
    }
    return group;
}

Json fromRun(const RunSetup& run) {
    Json json{{"run", run.run},
              {"task", fromTask(run.task)},
              {"steps", run.steps},
              {"send_weights", run.sendWeights},
              {"send_checkpoint", run.sendCheckpoint},
              {"statistics_every", run.statisticsEvery}};
    if (run.resumesAt) {
        json["resumes_at"] = *run.resumesAt;
    }
    if (run.resumesFrom != 0) {
        json["resumes_from"] = run.resumesFrom;
    }
    if (run.validatesFirst) {
        json["validate_first"] = true;
    }
    if (run.keepsCheckpoints) {
        json["keep_checkpoints"] = true;
    }
    if (run.sharesCores) {
        json["shares_cores"] = true;
    }
    if (run.probes.every > 0) {
        json["probes"] = wire::fromProbes(run.probes);
    }
    if (run.validateEvery) {
        json["validate_every"] = *run.validateEvery;
    }
    for (const GroupSetup& group : run.groups) {
        json["groups"].push_back(fromGroup(group));
    }
    return json;
}

RunSetup toRun(const Json& json) {
    RunSetup run{whole(json, "run", 1),
                 toTask(json.at("task")),
                 {},
                 whole(json, "steps", 1, limits::runSteps),
                 {},
                 json.value("send_weights", false),
                 json.value("send_checkpoint", false),
                 json.contains("statistics_every") ? whole(json, "statistics_every") : 0};
    if (json.contains("resumes_at")) {
        run.validatesFirst = json.value("validate_first", false);
        run.resumesAt =
            whole(json, "resumes_at", run.validatesFirst ? 1 : 0, run.steps - (run.validatesFirst ? 0 : 1));
        run.resumesFrom = json.contains("resumes_from") ? whole(json, "resumes_from", 1) : 0;
    }
    run.keepsCheckpoints = json.value("keep_checkpoints", false);
    run.sharesCores = json.value("shares_cores", false);
    if (json.contains("probes")) {
        run.probes = wire::toProbes(json.at("probes"));
    }
    if (json.contains("validate_every")) {
        run.validateEvery = whole(json, "validate_every");
    }
    for (const Json& group : json.at("groups")) {
        run.groups.push_back(toGroup(group));
    }
    return run;
}

Request toRequest(const std::string& type, const Json& json) {
    if (type == "start") {
        request::Start start;
        for (const Json& run : json.at("runs")) {
            start.runs.push_back(toRun(run));
        }
        return start;
    }
    if (type == "table") {
        request::Table table{whole(json, "run", 1), whole(json, "first", 0, limits::runSteps), {}};
        for (const Json& curve : json.at("curves")) {
            table.curves.push_back(wire::toNumbers(curve));
        }
        return table;
    }
    if (type == "describe") {
        return request::Describe{whole(json, "run", 1), toTask(json.at("task"))};
    }
    if (type == "inspect") {
        return request::Inspect{whole(json, "run", 1), checkedSpec(json, "data", dataSources(), "source")};
    }
    if (type == "hold") {
        return request::Hold{whole(json, "run", 1), whole(json, "step")};
    }
    if (type == "pause") {
        return request::Pause{whole(json, "run", 1), json.at("paused").get<bool>()};
    }
    if (type == "snapshot") {
        return request::Snapshot{whole(json, "run", 1)};
    }
    if (type == "cancel") {
        return request::Cancel{whole(json, "run", 1), json.value("send_files", true),
                               json.value("to_resume", false)};
    }
    if (type == "file") {
        return wire::toPiece(json);
    }
    throw InputError("type", unknownName("request", type,
                                         {"describe", "inspect", "start", "table", "hold", "pause",
                                          "snapshot", "cancel", "file"}));
}

} // namespace

std::string encode(const Request& request) {
    const Overloaded toJson{
        [](const request::Describe& describe) {
            return Json{{"type", "describe"}, {"run", describe.run}, {"task", fromTask(describe.task)}};
        },
        [](const request::Inspect& inspect) {
            return Json{
                {"type", "inspect"}, {"run", inspect.run}, {"data", writeSpec(inspect.data, "source")}};
        },
        [](const request::Start& start) {
            Json json{{"type", "start"}, {"runs", Json::array()}};
            for (const RunSetup& run : start.runs) {
                json["runs"].push_back(fromRun(run));
            }
            return json;
        },
        [](const request::Table& table) {
            Json json{
                {"type", "table"}, {"run", table.run}, {"first", table.first}, {"curves", Json::array()}};
            for (const Numbers& curve : table.curves) {
                json["curves"].push_back(wire::fromNumbers(curve));
            }
            return json;
        },
        [](const request::Hold& hold) {
            return Json{{"type", "hold"}, {"run", hold.run}, {"step", hold.step}};
        },
        [](const request::Pause& pause) {
            return Json{{"type", "pause"}, {"run", pause.run}, {"paused", pause.paused}};
        },
        [](const request::Snapshot& snapshot) { return Json{{"type", "snapshot"}, {"run", snapshot.run}}; },
        [](const FilePiece& piece) { return wire::fromPiece(piece); },
        [](const request::Cancel& cancel) {
            return Json{{"type", "cancel"},
                        {"run", cancel.run},
                        {"send_files", cancel.sendFiles},
                        {"to_resume", cancel.toResume}};
        }};
    return jsonLine(std::visit(toJson, request)) + '\n';
}

Request decodeRequest(std::string_view line) { return wire::decode(line, toRequest); }

} // namespace lrlab
