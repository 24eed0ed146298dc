#include "core/models/description_json.h"

#include "core/base/json_values.h"
#include "core/data/inspection.h"

#include <set>

namespace lrlab::wire {

Json fromDescription(const Description& description) {
    // These two come first in the output; `writeDataInfo` adds its other keys at the end.
    Json json{{"training_rows", description.data.trainingRows},
              {"validation_rows", description.data.validationRows}};
    if (description.batches > 0) {
        json["batches"] = description.batches;
    }
    if (description.secondsPerBatch > 0) {
        json["seconds_per_batch"] = description.secondsPerBatch;
    }
    for (const auto& [key, tensors] :
         {std::pair("parameters", &description.parameters), std::pair("fixed", &description.fixed)}) {
        for (const TensorInfo& tensor : *tensors) {
            json[key].push_back({{"name", tensor.name}, {"shape", tensor.shape}});
        }
    }
    writeDataInfo(description.data, json);
    return json;
}

Description toDescription(const Json& json) {
    Description description{.data = readDataInfo(json),
                            .batches = json.contains("batches") ? whole(json, "batches") : 0,
                            .secondsPerBatch = std::max(0.0, json.value("seconds_per_batch", 0.0))};
    std::set<std::string> names;
    for (const auto& [key, tensors] :
         {std::pair("parameters", &description.parameters), std::pair("fixed", &description.fixed)}) {
        for (const Json& tensor : json.value(key, Json::array())) {
            tensors->push_back({tensor.at("name").get<std::string>(), tensor.at("shape").get<Shape>()});
            if (tensors->back().name.empty() || !names.insert(tensors->back().name).second) {
                refuseJson(key, "each name once", tensor.at("name"));
            }
        }
    }
    return description;
}

} // namespace lrlab::wire
