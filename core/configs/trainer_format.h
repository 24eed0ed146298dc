#pragma once

#include "core/configs/config.h"
#include "core/configs/rate_shape.h"
#include "core/configs/section.h"

// What a trainer's format provides. Its reader is the only model of the trainer: the writer just proposes
// keys, and they are judged by what is read from them.
namespace lrlab {

class Wish;

/// A config as its trainer reads it.
struct ConfigReading {
    const Config& config;
    Section settings;
    const ImportOptions& options;

    /// The steps of an epoch, which are asked for on behalf of the key that counts them.
    Step epoch(const std::string& key, double epochs, const char* unit = "steps") const;
    /// Asks for what no config holds. A snippet, which has no file behind it, is made for the `usual` answer.
    Section answer(const std::string& name, const std::string& question, const std::string& usual,
                   Strings& notices) const;
    /// Where nobody is there to ask, the `usual` number is taken, with a notice.
    Step processes(const std::string& why, const std::string& usual, Strings& notices) const;
};

/// Refuses a run that is empty or too long, in the name of the key.
Step checkedLength(double steps, const std::string& path);

enum class Likeness : std::uint8_t { None, Possible, Sure };

/// Settings by name, with dots between the parts of a path. Null takes one out.
using Keys = Json;

struct TrainerFormat : Kind {
    /// What its settings look like where there is no file to put them in.
    struct Snippet {
        /// The export target's name; empty when another target serves.
        std::string target;
        Syntax syntax = Syntax::Yaml;
        std::string fileName;
        /// Of flags.
        std::string program;
    };

    struct Traits {
        /// Such as "an Axolotl config".
        std::string source;
        Snippet snippet;
        /// The target to offer after an import, if not the snippet's.
        std::string exportTarget;
        /// Between the words of a flag.
        char dash = '_';
        /// What is asked for when the flags leave it to a config that cannot be read.
        Strings essentials;
        /// Rates, which scale with the peak, each with its default or 0.
        std::vector<std::pair<std::string, double>> levels;
        /// Its runs are whole epochs.
        bool countsEpochs = false;
        /// The same schedule takes other keys for more of them.
        bool countsProcesses = false;
        /// The rate that it falls to is given as a share of the peak.
        bool floorIsShare = false;
        bool holdsLength = true;
        /// What a run that resumes a checkpoint must know.
        std::string resuming;
    } traits;

    struct Behaviour {
        Likeness (*likeness)(const Config&) = nullptr;
        /// Refuses keys that would change the curve and are not read. It is too slow to do for each proposal.
        void (*screen)(const ConfigReading&, Strings& notices) = nullptr;
        Imported (*read)(const ConfigReading&) = nullptr;
        /// For the length and the optimizer.
        Keys (*keys)(const Wish&) = nullptr;
        /// Each way that it has to come near the shape; none for one that is foreign to it.
        std::vector<Keys> (*shapeKeys)(const Wish&, const RateShape&) = nullptr;
        /// For schedules that are no `RateShape`.
        std::vector<Keys> (*otherKeys)(const Wish&) = nullptr;
        /// For groups with rates of their own, given the settings that have the main one.
        Keys (*groupKeys)(const Wish&, const Section& written) = nullptr;
        /// For settings that are not at the top of the file: all of them, and where one is or should go.
        Section (*view)(const Json& values) = nullptr;
        KeyPath (*home)(const Json& values, const std::string& key) = nullptr;
    } does;
};

/// Keeps the design's usual rate for all but some parameters, which get `scale` times it.
void addScaledGroup(Project& project, const std::string& name, Strings patterns, double scale);

} // namespace lrlab
