#include "core/models/blocks.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace {

/// A module, or with no children a parameter.
struct Node {
    std::string name;
    /// With its owners' names.
    std::string path;
    std::vector<Node> children;
    /// In the model's order.
    std::vector<const TensorInfo*> parameters;

    bool isNumbered() const { return !name.empty() && name.back() >= '0' && name.back() <= '9'; }
    /// It is made of layers, where a layer has only parameters.
    bool isCompound() const {
        return std::ranges::any_of(children, [](const Node& child) { return !child.children.empty(); });
    }
    bool mayBeBlock() const { return isNumbered() && isCompound(); }
    bool isNorm() const {
        return !children.empty() && !isCompound() &&
               std::ranges::all_of(parameters, &TensorInfo::isBiasOrNorm);
    }
    std::string pattern() const { return children.empty() ? path : path + ".*"; }
};
using Nodes = std::vector<const Node*>;

Node treeOf(const std::vector<TensorInfo>& parameters) {
    Node root;
    for (const TensorInfo& parameter : parameters) {
        Node* node = &root;
        for (const std::string& name : split(parameter.name, ".")) {
            const auto known = std::ranges::find(node->children, name, &Node::name);
            const std::string path = node == &root ? name : cat(node->path, ".", name);
            node = known != node->children.end() ? &*known
                                                 : &node->children.emplace_back(Node{name, path, {}, {}});
            node->parameters.push_back(&parameter);
        }
    }
    return root;
}

/// The blocks of a stage, as in `layer1.0` or `stages.2.blocks.0`; none when the module is itself a block.
/// The parts of a block may be numbered too, but under another name, or as less of it.
Nodes blocksOfStage(const Node& stage) {
    Nodes blocks;
    std::size_t held = 0;
    const auto take = [&](const Node& node) {
        if (node.mayBeBlock()) {
            blocks.push_back(&node);
            held += node.parameters.size();
        }
    };
    for (const Node& child : stage.children) {
        take(child);
        if (child.name == "blocks" || child.name == "layers") {
            std::ranges::for_each(child.children, take);
        }
    }
    return 5 * held > 3 * stage.parameters.size() ? blocks : Nodes();
}

/// Whether another child of `owner` has a part of the same name, as the blocks of one list do.
bool isRepeated(const Node& node, const Node& owner) {
    return std::ranges::any_of(owner.children, [&](const Node& other) {
        return &other != &node && other.mayBeBlock() &&
               std::ranges::find_first_of(other.children, node.children, {}, &Node::name, &Node::name) !=
                   other.children.end();
    });
}

Nodes blocksUnder(const Node& owner) {
    Nodes blocks;
    for (const Node& child : owner.children) {
        Nodes inner = child.mayBeBlock() ? blocksOfStage(child) : blocksUnder(child);
        // A Sequential numbers a whole backbone too.
        if (child.mayBeBlock() && !isRepeated(child, owner) && blocksUnder(child).size() > 1) {
            inner = blocksUnder(child);
        } else if (child.mayBeBlock() && inner.empty()) {
            inner = {&child};
        }
        blocks.insert(blocks.end(), inner.begin(), inner.end());
    }
    return blocks;
}

/// Those with weights, and parameters that belong to no layer.
void addLayers(const Node& owner, Nodes& layers) {
    for (const Node& child : owner.children) {
        if (child.isCompound()) {
            addLayers(child, layers);
        } else if (!child.isNorm() || layers.empty()) {
            layers.push_back(&child);
        }
    }
}

/// The blocks, and between them the largest modules that hold none.
void addPieces(const Node& owner, const Nodes& blocks, Nodes& pieces) {
    for (const Node& child : owner.children) {
        const bool holdsBlock = std::ranges::any_of(
            blocks, [&](const Node* block) { return block->path.starts_with(child.path + "."); });
        holdsBlock ? addPieces(child, blocks, pieces) : pieces.push_back(&child);
    }
}

/// Without the owners that all blocks share, but for the list whose items they are.
std::string shortName(const Node& block, const Nodes& blocks) {
    std::size_t cut = 0;
    for (std::size_t dot = block.path.find('.'); dot != std::string::npos;
         dot = block.path.find('.', dot + 1)) {
        const auto shares = [&](const Node* other) {
            return other->path.starts_with(block.path.substr(0, dot + 1));
        };
        if (std::ranges::all_of(blocks, shares) && (block.path[dot + 1] < '0' || block.path[dot + 1] > '9')) {
            cut = dot + 1;
        }
    }
    return block.path.substr(cut);
}

void add(ModelBlock& block, const Nodes& pieces) {
    for (const Node* piece : pieces) {
        block.match.push_back(piece->pattern());
        std::ranges::transform(piece->parameters, std::back_inserter(block.parameters), &TensorInfo::name);
    }
}

/// A norm that ends the blocks lies beside their list, and not in a module of its own such as a head.
bool endsBlocks(const Node& piece, const Node& block) {
    const std::size_t dot = piece.path.rfind('.');
    return piece.isNorm() && !piece.name.starts_with("fc") &&
           (dot == std::string::npos || block.path.starts_with(piece.path.substr(0, dot + 1)));
}

} // namespace

std::vector<ModelBlock> blocksOf(const std::vector<TensorInfo>& parameters) {
    const Node root = treeOf(parameters);
    Nodes blocks = blocksUnder(root);
    if (blocks.empty()) {
        addLayers(root, blocks);
    }
    Nodes pieces;
    addPieces(root, blocks, pieces);

    std::vector<ModelBlock> found;
    const Node* last = nullptr;
    Nodes waiting;
    for (const Node* piece : pieces) {
        const bool isBlock = std::ranges::count(blocks, piece) > 0;
        if (isBlock && !last && !waiting.empty()) {
            const bool embeds = std::ranges::any_of(waiting, [](const Node* one) {
                return one->name.find("embed") != std::string::npos || one->name == "wte" ||
                       one->name == "shared";
            });
            add(found.emplace_back(ModelBlock{embeds ? "embeddings" : "stem", {}, {}}),
                std::exchange(waiting, {}));
        }
        waiting.push_back(piece);
        if (isBlock) {
            found.push_back({shortName(*piece, blocks), {}, {}});
            last = piece;
        }
        if (isBlock || (last && (endsBlocks(*piece, *last) || (piece->isNorm() && !last->isCompound())))) {
            add(found.back(), std::exchange(waiting, {}));
        }
    }
    if (!waiting.empty()) {
        add(found.emplace_back(ModelBlock{"head", {}, {}}), waiting);
    }
    return found;
}

} // namespace lrlab
