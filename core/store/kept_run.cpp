#include "core/store/kept_run.h"

#include "core/base/files.h"
#include "core/logs/log_copy.h"
#include "core/project/project_file.h"
#include "core/project/variables.h"
#include "core/store/forecast_json.h"
#include "core/store/run_folder.h"
#include "core/store/runs_home.h"
#include "core/store/stored_json.h"

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* designName = "design.json";
constexpr std::string_view repeatPrefix = "seed-";

Json outcomeOf(const RunResult& record) {
    Json json{
        {"lrlab_run", keptRunFormat}, {"status", statusName(record.status.value_or(RunStatus::Stopped))},
        {"steps", record.steps()},    {"seconds", record.seconds},
        {"clock", Json::array()},     {"final", Json::object()}};
    for (const auto& [steps, seconds] : record.clock.marks()) {
        json["clock"].push_back({steps, seconds});
    }
    for (const auto& [name, value] : record.finalExtras) {
        json["final"][name] = wire::fromNumber(value);
    }
    if (record.forecast) {
        json["forecast"] = jsonOfForecast(record);
    }
    if (!record.plan) {
        json["has_plan"] = false;
    }
    if (!record.inexact.empty()) {
        json["inexact"] = record.inexact;
    }
    return json;
}

template <class Value> Value valueOr(const Json& json, const char* key, const Value& absent) {
    return reading(key, [&] { return json.value(key, absent); });
}

void readClock(const Json& marks, RunResult& record) {
    for (const Json& mark : marks) {
        if (const auto steps = mark.at(0).get<Step>();
            steps > record.clock.marks().back().steps && steps <= record.steps()) {
            record.clock.add(steps, mark.at(1).get<double>() - record.clock.seconds());
        }
    }
}

void readOutcome(const Json& json, RunResult& record) {
    const auto word = valueOr<std::string>(json, "status", "");
    record.status.reset();
    for (const RunStatus status : {RunStatus::Finished, RunStatus::Diverged, RunStatus::Stopped}) {
        record.status = word == statusName(status) ? status : record.status;
    }
    if (!record.status || (record.status != RunStatus::Stopped && record.steps() == 0)) {
        refuseJson("status", "finished or diverged after some steps, or stopped", json.at("status"));
    }
    record.seconds = valueOr(json, "seconds", 0.0);
    record.inexact = valueOr<std::string>(json, "inexact", "");
    reading("clock", [&] { readClock(json.value("clock", Json::array()), record); });
    const Json ends = json.value("final", Json::object());
    for (const auto& [name, value] : ends.items()) {
        record.finalExtras[name] = reading(childPath("final", name), [&] { return wire::toNumber(value); });
    }
}

RunCard cardOf(const Json& json) {
    return {valueOr<std::string>(json, "title", ""),
            valueOr<std::string>(json, "color", ""),
            valueOr(json, "visible", true),
            valueOr(json, "pinned", false),
            valueOr<std::string>(json, "device", ""),
            json.contains("forked_at") ? wire::whole(json, "forked_at") : 0,
            valueOr<std::string>(json, "start_edition", ""),
            valueOr(json, "teaches", false)};
}

Json readCardFile(const fs::path& file) {
    return readStoredJson(file, "lrlab_run", [](const Json& json) { return json; });
}

/// Nothing where it has been removed or damaged.
std::optional<RunCard> cardIn(const fs::path& folder) {
    try {
        return cardOf(readCardFile(folder / cardFileName));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

KeptRun readOne(const fs::path& folder, const fs::path& home) {
    const fs::path file = folder / cardFileName;
    const Json json = readCardFile(file);
    if (reading(file, [&] { return valueOr(json, "is_log", false); })) {
        const LogPtr log = readStoredJson(folder / logCopyName, "lrlab_log", logOfCopy);
        return {reading(file, [&] { return cardOf(json); }), log->result(), nullptr, {}, log};
    }
    if (json.contains("forecast")) {
        return reading(file, [&] {
            return KeptRun{cardOf(json), std::make_shared<RunResult>(reading(
                                             "forecast", [&] { return forecastOfJson(json["forecast"]); }))};
        });
    }
    const bool hasPlan = reading(file, [&] { return valueOr(json, "has_plan", true); });
    const PlanPtr plan = hasPlan ? readStoredPlan(folder / projectFileName, home) : nullptr;
    const Step steps =
        reading(file, [&] { return wire::whole(json, "steps", 0, plan ? plan->timeline.steps : never); });
    RunResult record = reading(folder / metricsFileName, [&] {
        const std::string bytes =
            readFile(folder / metricsFileName, std::numeric_limits<std::ptrdiff_t>::max());
        // Only an engine owes a loss for each step.
        return plan ? parseEndedRows(bytes, steps) : parseMetrics(bytes, steps);
    });
    record.plan = plan;
    return reading(file, [&] {
        readOutcome(json, record);
        return KeptRun{cardOf(json), std::make_shared<RunResult>(std::move(record)), plan};
    });
}

std::vector<fs::path> repeatFolders(const fs::path& folder) {
    std::vector<fs::path> folders;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
        if (entry.path().filename().string().starts_with(repeatPrefix) && holdsKeptRun(entry.path())) {
            folders.push_back(entry.path());
        }
    }
    return folders;
}

void writeFiles(const fs::path& folder, const RunResult& result, RunFiles files, bool again) {
    fs::create_directories(folder);
    writeRunFolder(folder, result, files, nullptr, again);
}

} // namespace

void writeKeptRun(const fs::path& folder, const KeptRun& kept, RunFiles files) {
    if (kept.log) {
        fs::create_directories(folder);
        writeFile(folder / logCopyName, jsonLine(copyOf(*kept.log)) + '\n');
        writeRunCard(folder, kept);
        return;
    }
    // A run that has gone on and failed can still go on from its last stop.
    const bool keepsStop = !kept.result->isComplete() && holdsKeptRun(folder);
    fs::create_directories(folder);
    if (!kept.result->forecast) {
        writeFiles(folder, *kept.result, files, keepsStop);
    }
    if (kept.design && (!kept.result->plan || kept.design->project != kept.result->plan->project)) {
        writeStoredProject(kept.design->project, folder / designName);
    }
    writeRunCard(folder, kept);
}

void writeRunCard(const fs::path& folder, const KeptRun& kept) {
    const RunCard& card = kept.card;
    Json json = outcomeOf(*kept.result);
    json.update({{"title", card.title},
                 {"color", card.color},
                 {"visible", card.visible},
                 {"pinned", card.pinned},
                 {"device", card.deviceName},
                 {"forked_at", card.forkedAt}});
    if (kept.log) {
        json["is_log"] = true;
    }
    if (card.teaches) {
        json["teaches"] = true;
    }
    if (!card.startEdition.empty()) {
        json["start_edition"] = card.startEdition;
    }
    writeFile(folder / cardFileName, jsonLine(json) + '\n');
}

void amendRunCard(const fs::path& folder, KeptRun kept, const RunCard& before) {
    const RunCard written = cardIn(folder).value_or(before);
    const auto merge = [&](auto field) {
        if (kept.card.*field == before.*field) {
            kept.card.*field = written.*field;
        }
    };
    merge(&RunCard::title);
    merge(&RunCard::color);
    merge(&RunCard::visible);
    merge(&RunCard::pinned);
    merge(&RunCard::teaches);
    writeRunCard(folder, kept);
}

void writeRepeat(const fs::path& folder, const RunResult& repeat) {
    const fs::path own = folder / cat(repeatPrefix, seedOf(*repeat.plan));
    writeFiles(own, repeat, {}, false);
    writeFile(own / cardFileName, jsonLine(outcomeOf(repeat)) + '\n');
}

bool holdsKeptRun(const fs::path& folder) {
    std::error_code unreadable;
    return fs::exists(folder / cardFileName, unreadable);
}

KeptRun readKeptRun(const fs::path& folder, const fs::path& home) {
    KeptRun kept = readOne(folder, home);
    if (fs::exists(folder / designName)) {
        kept.design = readStoredPlan(folder / designName, home);
    }
    for (const fs::path& repeat : repeatFolders(folder)) {
        kept.repeats.push_back(readOne(repeat, home).result);
    }
    std::ranges::sort(kept.repeats, {},
                      [](const ResultPtr& one) { return one->plan ? seedOf(*one->plan) : 0; });
    return kept;
}

void removeRunCard(const fs::path& folder) { fs::remove(folder / cardFileName); }

void removeKeptRun(const fs::path& folder) {
    for (const fs::path& repeat : repeatFolders(folder)) {
        removeKeptRun(repeat);
    }
    for (const char* name : {cardFileName, projectFileName, metricsFileName, weightsFileName, averageFileName,
                             checkpointFileName, designName, logCopyName}) {
        fs::remove(folder / name);
    }
    std::error_code notEmpty;
    fs::remove(folder, notEmpty);
}

} // namespace lrlab
