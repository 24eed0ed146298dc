#include "tests/support/suite.h"

#include <QFileInfo>

#include <iostream>
#include <map>

namespace lrlab::test {
namespace {

std::map<QString, SuiteMain>& suites() {
    static std::map<QString, SuiteMain> all;
    return all;
}

} // namespace

bool addSuite(const char* source, SuiteMain main) noexcept {
    return suites().emplace(QFileInfo(source).baseName(), main).second;
}

} // namespace lrlab::test

int main(int argc, char** argv) {
    const auto& suites = lrlab::test::suites();
    if (const auto suite = argc > 1 ? suites.find(argv[1]) : suites.end(); suite != suites.end()) {
        argv[1] = argv[0];
        return suite->second(argc - 1, argv + 1);
    }
    std::cerr << "The first argument must be one of these suites:\n";
    for (const auto& [name, main] : suites) {
        std::cout << name.toStdString() << '\n';
    }
    return 2;
}
