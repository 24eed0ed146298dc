// The manual page and the shells' completions, written from the commands' own declarations.
#include "app/cli/commands.h"
#include "core/base/text.h"
#include "core/configs/trainers.h"
#include "core/export/export_target.h"
#include "core/export/registry_text.h"
#include "generated/version.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace {

using Commands = std::vector<const CLI::App*>;

std::vector<const CLI::Option*> flagsOf(const CLI::App& command) {
    return command.get_options([](const CLI::Option* option) { return !option->get_lnames().empty(); });
}

bool takesValue(const CLI::Option& option) { return option.get_items_expected_max() > 0; }

std::string longName(const CLI::Option& option) { return option.get_lnames().front(); }

/// Empty for a value that is not one of a few words; a shell then offers files.
std::string choicesOf(const CLI::Option& option) {
    Strings words;
    if (longName(option) == "to") {
        std::ranges::transform(exportTargets(), std::back_inserter(words), &Kind::name);
    } else if (longName(option) == "format") {
        std::ranges::transform(trainers(), std::back_inserter(words), &Kind::name);
    } else if (longName(option) == "device") {
        words = {"auto", "cpu", "cuda"};
    } else if (longName(option) == "stepping") {
        words.assign(steppingNames.begin(), steppingNames.end());
    }
    return join(words, " ");
}

std::string roff(const std::string& text) {
    return "\\&" + replaceAll(replaceAll(text, "\\", "\\e"), "-", "\\-");
}

std::string singleQuoted(const std::string& text) { return "'" + replaceAll(text, "'", R"('\'')") + "'"; }

void writeManual(const CLI::App& app, const Commands& commands) {
    std::cout << ".TH LRLAB\\-CLI 1 \"\" \"lrlab " << version << "\"\n"
              << ".SH NAME\nlrlab\\-cli \\- design, try and export learning\\-rate schedules\n"
              << ".SH SYNOPSIS\n.B lrlab\\-cli\n.I COMMAND\n.RI [ ARGUMENTS ]\n.SH DESCRIPTION\n"
              << roff(app.get_description()) << "\n.PP\n"
              << "Results go to standard output; progress, notices and errors go to standard error.\n.SH "
                 "COMMANDS\n";
    for (const CLI::App* command : commands) {
        const auto operands =
            command->get_options([](const CLI::Option* one) { return one->get_positional(); });
        std::cout << ".SS " << command->get_name();
        for (const CLI::Option* operand : operands) {
            std::cout << ' ' << operand->get_name();
        }
        std::cout << '\n' << roff(command->get_description()) << ".\n";
        for (const CLI::Option* option : command->get_options()) {
            const std::string type = option->get_type_name();
            if (option != command->get_help_ptr()) {
                std::cout << ".TP\n\\fB" << roff(option->get_name(false, true)) << "\\fR"
                          << (option->get_positional() || !takesValue(*option)
                                  ? ""
                                  : " \\fI" + roff(type.substr(0, type.find(":INT"))) + "\\fR")
                          << '\n'
                          << roff(option->get_description()) << ".\n";
            }
        }
    }
    std::cout << ".SH EXIT STATUS\n"
              << roff(app.get_footer()) << "\n.SH SEE ALSO\n.BR lrlab (1)\n.PP\n"
              << "The manual is in\n.I share/doc/lrlab\nunder the folder that lrlab is installed in.\n";
}

void writeBash(const Commands& commands) {
    Strings names;
    std::map<std::string, std::string> values;
    std::cout << "_lrlab_cli() {\n  local words='' typed=${COMP_WORDS[COMP_CWORD]}\n"
              << "  [[ $typed == -* ]] && case ${COMP_WORDS[1]} in\n";
    for (const CLI::App* command : commands) {
        names.push_back(command->get_name());
        Strings flags;
        for (const CLI::Option* option : flagsOf(*command)) {
            flags.push_back("--" + longName(*option));
            if (const std::string choices = choicesOf(*option); !choices.empty()) {
                values[flags.back()] = choices;
            }
        }
        std::cout << "    " << names.back() << ") words='" << join(flags, " ") << "' ;;\n";
    }
    std::cout << "  esac\n  case ${COMP_WORDS[COMP_CWORD - 1]} in\n";
    for (const auto& [flag, choices] : values) {
        std::cout << "    " << flag << ") words='" << choices << "' ;;\n";
    }
    std::cout << "  esac\n  ((COMP_CWORD == 1)) && words='" << join(names, " ") << " --help --version'\n"
              << "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n}\n"
              << "complete -o default -F _lrlab_cli lrlab-cli\n";
}

void writeZsh(const Commands& commands) {
    std::cout << "#compdef lrlab-cli\nif ((CURRENT == 2)); then\n  local -a names=(\n";
    for (const CLI::App* command : commands) {
        std::cout << "    " << singleQuoted(command->get_name() + ':' + command->get_description()) << '\n';
    }
    std::cout
        << "  )\n  _describe command names\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n";
    for (const CLI::App* command : commands) {
        std::cout << "  " << command->get_name() << ") _arguments '*:file:_files'";
        for (const CLI::Option* option : flagsOf(*command)) {
            const std::string choices = choicesOf(*option);
            const std::string value = choices.empty() ? ":value:_files" : ":value:(" + choices + ")";
            std::cout << " \\\n    "
                      << singleQuoted(cat("*--", longName(*option), "[",
                                          replaceAll(option->get_description(), "]", "\\]"), "]",
                                          takesValue(*option) ? value : ""));
        }
        std::cout << " ;;\n";
    }
    std::cout << "esac\n";
}

void writeFish(const Commands& commands) {
    for (const CLI::App* command : commands) {
        std::cout << "complete -c lrlab-cli -n __fish_use_subcommand -f -a " << command->get_name() << " -d "
                  << singleQuoted(command->get_description()) << '\n';
        for (const CLI::Option* option : flagsOf(*command)) {
            const std::string choices = choicesOf(*option);
            const std::string value = choices.empty() ? " -r" : " -x -a " + singleQuoted(choices);
            std::cout << "complete -c lrlab-cli -n '__fish_seen_subcommand_from " << command->get_name()
                      << "' -l " << longName(*option) << (takesValue(*option) ? value : "") << " -d "
                      << singleQuoted(option->get_description()) << '\n';
        }
    }
}

} // namespace

void addGenerateCommand(CLI::App& app) {
    CLI::App& command = *app.add_subcommand(
        "generate", "Print the manual page, a shell's completions, or all kinds and fields");
    const auto write = [&app](const std::string& kind) {
        const Commands commands = std::as_const(app).get_subcommands(nullptr);
        if (kind == "man") {
            writeManual(app, commands);
        } else if (kind == "registry") {
            std::cout << registryText();
        } else {
            (kind == "bash" ? writeBash : (kind == "zsh" ? writeZsh : writeFish))(commands);
        }
    };
    command.add_option_function<std::string>("KIND", write, "man, bash, zsh, fish or registry")
        ->check(CLI::IsMember({"man", "bash", "zsh", "fish", "registry"}).description(""))
        ->required();
}

} // namespace lrlab::cli
