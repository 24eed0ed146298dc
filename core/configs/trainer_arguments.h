#pragma once

#include "core/configs/transformers_schedules.h"
#include "core/configs/wish.h"

// What the trainers share that are built on Transformers' `Trainer`.
namespace lrlab {

/// Their names for its arguments, and their defaults.
struct ArgumentNames {
    const char* owner = "Transformers";
    const char* epochs = "num_train_epochs";
    double usualEpochs = 3;
    const char* schedule = "lr_scheduler_type";
    const char* usualSchedule = "linear";
    const char* optimizer = "optim";

    /// All that the functions here read.
    Strings all() const;
    Strings essentials() const { return {"learning_rate", schedule, "warmup_steps", "max_steps", epochs}; }
};

/// Refuses keys that shape the rate and are neither arguments nor `others`, and a DeepSpeed config whose
/// scheduler would take over.
void screenArguments(const ConfigReading& reading, const ArgumentNames& names, const Strings& others,
                     Strings& notices);

Step argumentsLength(const ConfigReading& reading, const ArgumentNames& names, Strings& notices);
TransformersRun argumentsRun(const Section& arguments, Step steps, Strings& notices);
Section argumentsKwargs(const Section& arguments);
/// The optimizer with its channels, accumulation and clipping.
/// `warmup` is for a trainer that works out `warmup_steps` itself.
void readArgumentsOptimizer(const Section& arguments, const ArgumentNames& names, Imported& imported,
                            std::optional<Step> warmup = {});
/// LoRA+ trains the second matrix of each adapter faster.
void readLoraPlus(const Section& arguments, Project& project);

Keys argumentsKeys(const Wish& wish, const ArgumentNames& names);
/// As a share if the config has one, for which `stepsOf` gives the trainer's count.
Keys warmupKeys(const Wish& wish, Step warmup, double (*stepsOf)(double));
/// With the peak, and no warm-up.
Keys scheduleKeys(const Wish& wish, const ArgumentNames& names, const TransformersSchedule& schedule);
std::vector<Keys> argumentsShapeKeys(const Wish& wish, const RateShape& shape);
Keys loraPlusKeys(const Wish& wish, const Section& written);

} // namespace lrlab
