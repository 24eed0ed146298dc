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
                                                         {"alpha", Channel::Beta2},
                                                         {"rho", Channel::Beta2},
                                                         {"weight_decay", Channel::WeightDecay}};
    return channels.contains(key) ? std::optional(channels.at(key)) : std::nullopt;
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

void setOptimizer(Imported& imported, std::string_view kind, const Section& arguments) {
    Spec optimizer = optimizerOf(kind);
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
        } else if (channel) {
            curves[*channel] = constantCurve(arguments.number(key, {}, channelBounds(*channel)));
        } else if (field && field->type == FieldType::Flag) {
            optimizer = optimizer.with(key, arguments.flag(key, false));
        } else if (field && field->type == FieldType::Number) {
            optimizer = optimizer.with(key, arguments.number(key, {}, field->bounds));
        } else {
            imported.notices.push_back(
                cat(arguments.path(key), ": left out, since lrlab's ", kind, " has no such setting"));
        }
    }
    imported.project.optimizers = {optimizer};
}

std::string standInFor(const std::string& name, const std::string& path, Strings& notices) {
    std::string kind = "adamw";
    for (const char* family : {"sgd", "adagrad", "rmsprop", "lion", "radam"}) {
        kind = foldedName(name).find(family) != std::string::npos ? family : kind;
    }
    notices.push_back(cat(path, ": lrlab has no ", quote(name), ", so ", kind, " stands in for it"));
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
