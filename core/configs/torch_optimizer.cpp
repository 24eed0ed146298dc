#include "core/configs/torch_optimizer.h"

#include "core/curves/curves.h"
#include "core/tables/spelling.h"

#include <set>

namespace lrlab {
namespace {

/// These choose an implementation and change no value.
bool isAboutSpeed(const std::string& key) {
    static const std::set<std::string> keys{"foreach", "fused", "capturable", "differentiable"};
    return keys.contains(key);
}

std::optional<Channel> channelOf(const std::string& key) {
    static const std::map<std::string, Channel> channels{{"momentum", Channel::Momentum},
                                                         {"beta1", Channel::Momentum},
                                                         {"alpha", Channel::Beta2},
                                                         {"rho", Channel::Beta2},
                                                         {"weight_decay", Channel::WeightDecay}};
    return channels.contains(key) ? std::optional(channels.at(key)) : std::nullopt;
}

/// With lists spread over the keys that lrlab has for their items, and its own names for the rest.
Json respelled(const Kind& kind, const Section& arguments) {
    Json own = Json::object();
    for (const auto& entry : arguments.json().items()) {
        const Json& value = entry.value();
        if (entry.key() == "eps" && kind.findField("eps_scale") && value.is_array() && value.size() == 2) {
            own.update({{"eps", value[0]}, {"eps_scale", value[1]}});
        } else if (entry.key() == "betas" && kind.findField("beta3") && value.is_array() &&
                   value.size() == 3) {
            own.update({{"betas", Json::array({value[0], value[1]})}, {"beta3", value[2]}});
        } else if (value != "None") {
            own[entry.key() == "decouple" ? "decoupled" : entry.key()] = value;
        }
    }
    return own;
}

void setBetas(ChannelCurves& curves, const Section& arguments) {
    const Json& betas = arguments.json().at("betas");
    if (!betas.is_array() || betas.size() != 2) {
        refuseJson(arguments.path("betas"), "a list of two numbers", betas);
    }
    for (const auto& [channel, index] : {std::pair(Channel::Momentum, 0U), std::pair(Channel::Beta2, 1U)}) {
        const std::string item = itemPath(arguments.path("betas"), index);
        const Section beta(Json{{item, betas[index]}}, "");
        curves[channel] = constantCurve(beta.number(item, {}, channelBounds(channel)));
    }
}

} // namespace

void setOptimizer(Imported& imported, std::string_view kind, const Section& given) {
    Spec optimizer = optimizerOf(kind);
    const Section arguments(respelled(optimizer.kind(), given), given.path(""));
    ChannelCurves& curves = imported.project.curves;
    for (const auto& entry : arguments.json().items()) {
        const std::string& key = entry.key();
        const Field* field = optimizer.kind().findField(key);
        const std::optional<Channel> channel = channelOf(key);
        if (key == "lr" || isAboutSpeed(key) || !arguments.has(key)) {
            continue;
        }
        if (key == "betas") {
            setBetas(curves, arguments);
        } else if (channel && !field) {
            curves[*channel] = constantCurve(arguments.number(key, {}, channelBounds(*channel)));
        } else if (field && field->type == FieldType::Flag) {
            optimizer = optimizer.with(key, arguments.flag(key, false));
        } else if (field && field->type == FieldType::Number) {
            optimizer = optimizer.with(key, arguments.number(key, {}, field->bounds));
        } else if (field && field->type == FieldType::Whole) {
            optimizer = optimizer.with(
                key, static_cast<double>(arguments.whole(key, {}, static_cast<Step>(field->bounds.low),
                                                         static_cast<Step>(field->bounds.high))));
        } else {
            imported.notices.push_back(
                cat(arguments.path(key), ": left out, since lrlab's ", kind, " has no such setting"));
        }
    }
    imported.project.optimizers = {optimizer};
}

std::string standInFor(const std::string& name, const std::string& path, Strings& notices) {
    const std::string folded = replaceAll(foldedName(name), "_", "");
    const auto has = [&](const char* part) { return folded.find(part) != std::string::npos; };
    std::string kind = "adamw";
    for (const char* family :
         {"sgd", "adagrad", "rmsprop", "lion", "radam", "adafactor", "ademamix", "lamb", "soap"}) {
        kind = has(family) ? family : kind;
    }
    if (has("prodigy") || has("dadapt")) {
        kind = "prodigy";
    } else if (has("schedulefree")) {
        kind = kind == "sgd" ? "schedule_free_sgd" : "schedule_free_adamw";
    }
    notices.push_back(folded == kind
                          ? cat(path, ": this trainer's ", quote(name), " differs from lrlab's ", kind,
                                " in its details, so that only stands in for it")
                          : cat(path, ": lrlab has no ", quote(name), ", so ", kind, " stands in for it"));
    return kind;
}

void setStepSettings(Project& project, Step accumulate, double clipNorm) {
    if (accumulate > 1) {
        project.settings = project.settings.with("accumulate", static_cast<double>(accumulate));
    }
    if (clipNorm > 0) {
        project.settings = project.settings.with("clip_norm", clipNorm);
    }
}

} // namespace lrlab
