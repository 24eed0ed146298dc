#include "core/configs/trainers/kohya_optimizer.h"

#include "core/configs/torch_optimizer.h"
#include "core/tables/spelling.h"

namespace lrlab::kohya_trainer {
namespace {

/// Texts such as `betas=(0.9, 0.99)`.
Strings itemsOf(const Section& settings, const std::string& key) {
    Strings items;
    const Json given = settings.has(key) ? settings.json().at(key) : Json::array();
    for (const Json& item : given.is_array() ? given : Json::array({given})) {
        if (item.is_string() && !item.get<std::string>().empty()) {
            items.push_back(item.get<std::string>());
        }
    }
    return items;
}

std::string optimizerIn(const Section& settings) {
    const std::string type = settings.text("optimizer_type", "");
    for (const char* key : {"use_8bit_adam", "use_lion_optimizer"}) {
        if (!type.empty() && settings.flag(key, false)) {
            throw InputError(key, "sd-scripts refuses it beside optimizer_type; keep one");
        }
    }
    return !type.empty() ? type
                         : (settings.flag("use_8bit_adam", false)
                                ? "AdamW8bit"
                                : (settings.flag("use_lion_optimizer", false) ? "Lion" : "AdamW"));
}

/// By lrlab's kinds: the `optimizer_type` that is the same rule.
const std::map<std::string, std::string>& optimizerTypes() {
    static const std::map<std::string, std::string> types{{"adamw", "AdamW"},
                                                          {"adam", "Adam"},
                                                          {"sgd", "SGD"},
                                                          {"lion", "Lion"},
                                                          {"adagrad", "Adagrad"},
                                                          {"rmsprop", "RMSprop"},
                                                          {"adamax", "Adamax"},
                                                          {"nadam", "NAdam"},
                                                          {"radam", "RAdam"},
                                                          {"adadelta", "Adadelta"},
                                                          {"prodigy", "Prodigy"},
                                                          {"adafactor", "Adafactor"},
                                                          {"schedule_free_adamw", "AdamWScheduleFree"},
                                                          {"schedule_free_sgd", "SGDScheduleFree"}};
    return types;
}

/// Those that stay as they were keep their spelling.
Json optimizerArguments(const Wish& wish, bool isSameKind) {
    Strings items = isSameKind ? itemsOf(wish.reading().settings, "optimizer_args") : Strings();
    const bool isTorchs = optimizerKind(*wish.optimizer()).traits.ownDecay.empty();
    const auto argumentsFor = isTorchs ? torchArgumentsOf : packageArgumentsOf;
    const Json old =
        isSameKind ? argumentsFor(Wish(*wish.old(), wish.reading(), nullptr, true)) : Json::object();
    for (const Json arguments = argumentsFor(wish); const auto& entry : arguments.items()) {
        if (valueAt(old, {entry.key()}) == entry.value() ||
            (entry.value() == false && isTorchs && !isSameKind)) {
            continue;
        }
        const auto item = std::ranges::find_if(
            items, [&](const std::string& one) { return one.starts_with(entry.key() + "="); });
        (item == items.end() ? items.emplace_back() : *item) =
            cat(entry.key(), "=", argumentText(entry.value()));
    }
    return items.empty() ? Json() : Json(items);
}

} // namespace

Section argumentsOf(const Section& settings, const std::string& key) {
    Json arguments = Json::object();
    for (const std::string& item : itemsOf(settings, key)) {
        const Strings sides = split(item, "=");
        if (sides.size() != 2) {
            throw InputError(key, "expected name=value, got " + quote(item));
        }
        const Strings parts = split(sides[1], "()[],");
        const bool isText = sides[1].front() == '"' || sides[1].front() == '\'';
        arguments[sides[0]] =
            isText ? Json(sides[1].substr(1, sides[1].size() - std::min<std::size_t>(2, sides[1].size())))
                   : (parts.size() > 1 ? Json(parts) : Json(sides[1]));
    }
    return {arguments, key};
}

std::string argumentText(const Json& value) {
    if (value.is_array()) {
        return cat(argumentText(value[0]), ",", argumentText(value[1]));
    }
    return value.is_boolean() ? (value == true ? "True" : "False") : numberText(value, "");
}

bool isScheduleFree(const Section& settings) {
    return foldedName(optimizerIn(settings)).ends_with("schedulefree");
}

bool followsOwnSchedule(const Section& settings) {
    const Section given = argumentsOf(settings, "optimizer_args");
    return foldedName(optimizerIn(settings)) == "adafactor" &&
           (given.flag("relative_step", true) || given.flag("warmup_init", false));
}

void readOptimizer(const Section& settings, Imported& imported) {
    const std::string name = foldedName(optimizerIn(settings));
    Json arguments = argumentsOf(settings, "optimizer_args").json();
    if (followsOwnSchedule(settings)) {
        arguments["relative_step"] = true;
    }
    if (name.starts_with("sgdnesterov")) {
        arguments.emplace("momentum", 0.9);
        arguments["nesterov"] = true;
    }
    const auto exact = std::ranges::find_if(optimizerTypes(), [&](const auto& type) {
        return foldedName(type.second) == (name == "sgdnesterov" ? "sgd" : name);
    });
    const bool isExact = exact != optimizerTypes().end();
    const std::string kind =
        isExact ? exact->first : standInFor(optimizerIn(settings), "optimizer_type", imported.notices);
    // Those of an optimizer that lrlab lacks are others, and more than its stand-in has.
    if (!isExact && name.find("adamw") == std::string::npos) {
        arguments.emplace("weight_decay", 0);
        for (const char* key : {"betas", "eps"}) {
            if (valueAt(arguments, {key}).size() >
                (std::string_view(key) == "eps" ? 1U : (kind == "ademamix" ? 3U : 2U))) {
                arguments.erase(key);
            }
        }
    }
    setOptimizer(imported, kind, {arguments, "optimizer_args"});
    setStepSettings(imported.project, settings.whole("gradient_accumulation_steps", 1, 1),
                    settings.number("max_grad_norm", 1));
}

void putOptimizer(Keys& keys, const Wish& wish) {
    if (const std::string name = wish.optimizerName(); optimizerTypes().contains(name)) {
        const bool isSameKind =
            wish.old() && optimizerNameOf(wish.old()->project.optimizers.front()) == name &&
            !wish.reading().config.text.empty() &&
            (name != "sgd" ||
             wish.optimizer()->flag("nesterov") == wish.old()->project.optimizers.front().flag("nesterov"));
        if (!isSameKind) {
            keys.update({{"optimizer_type", optimizerTypes().at(name)},
                         {"use_8bit_adam", nullptr},
                         {"use_lion_optimizer", nullptr}});
        }
        keys["optimizer_args"] = optimizerArguments(wish, isSameKind);
    }
}

} // namespace lrlab::kohya_trainer
