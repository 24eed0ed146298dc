#include "core/store/forecast_json.h"

#include "core/base/input_error.h"
#include "core/base/json_values.h"

namespace lrlab {

Json jsonOfForecast(const RunResult& forecast) {
    Json json{{"of", forecast.forecast->isValidated ? metric::validationLoss : metric::loss},
              {"rows", Json::array()}};
    if (const std::optional<Step> step = forecast.forecast->unseenFrom) {
        json["unseen_from"] = *step;
    }
    const Series& losses = forecast.series(metric::forecast);
    for (Step index = 0; index < losses.size(); ++index) {
        Json& row = json["rows"].emplace_back(Json::array({losses.stepAt(index)}));
        for (const std::string_view name : metric::ofForecast) {
            row.push_back(wire::fromNumber(forecast.series(name).values()[index]));
        }
    }
    return json;
}

RunResult forecastOfJson(const Json& json) {
    RunResult result;
    result.status = RunStatus::Finished;
    result.forecast = {json.at("of") == metric::validationLoss,
                       json.contains("unseen_from") ? std::optional(wire::whole(json, "unseen_from"))
                                                    : std::nullopt};
    for (const Json& row : json.at("rows")) {
        const auto step = row.at(0).get<Step>();
        if (step < result.steps() || step >= limits::scheduleSteps) {
            throw InputError("rows", cat("step ", step, " is out of order"));
        }
        for (std::size_t column = 1; const std::string_view name : metric::ofForecast) {
            result.add(name, step, wire::toNumber(row.at(column++)));
        }
    }
    if (result.steps() == 0) {
        throw InputError("rows", "there are none");
    }
    return result;
}

} // namespace lrlab
