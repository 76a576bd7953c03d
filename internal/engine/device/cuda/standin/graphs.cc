// The driver's calls about graphs, for those that have only kernels.
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "launch.h"

struct CUgraphNode_st {
  standin::Launch launch;
  int depth; // the length of the longest chain of dependencies that ends here
};

struct CUgraph_st {
  std::vector<std::unique_ptr<CUgraphNode_st>> nodes;
};

struct CUgraphExec_st {
  CUgraph source;
  std::vector<std::pair<CUgraphNode, standin::Launch>> nodes; // in the order in which they run
};

namespace standin {
namespace {

std::set<CUgraph> graphs;
std::set<CUgraphExec> executables;
std::map<CUgraphNode, CUgraph> owners;

CUresult not_live(const std::string &what) { return refuse(CUDA_ERROR_INVALID_VALUE, "not a live " + what); }

bool owns(CUgraph graph, CUgraphNode node) {
  const auto found = owners.find(node);
  return found != owners.end() && found->second == graph;
}

} // namespace
} // namespace standin

using namespace standin;

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  ENTER_CONTEXT();
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  graphs.insert(*graph = new CUgraph_st);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
  ENTER_CONTEXT();
  if (!graphs.erase(graph)) return not_live("graph");
  for (const auto &node : graph->nodes) owners.erase(node.get());
  delete graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS *parameters) {
  ENTER_CONTEXT();
  if (!graphs.count(graph)) return not_live("graph");
  auto added = std::make_unique<CUgraphNode_st>();
  if (const CUresult status = prepare(added->launch, *parameters, false)) return status;
  for (size_t i = 0; i < count; i++) {
    if (!owns(graph, dependencies[i])) return not_live("node of this graph");
    added->depth = std::max(added->depth, dependencies[i]->depth + 1);
  }
  *node = graph->nodes.emplace_back(std::move(added)).get();
  owners[*node] = graph;
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value) {
  ENTER_CONTEXT();
  if (!owners.count(node)) return not_live("node");
  if (attribute != CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE) return refuse(CUDA_ERROR_INVALID_VALUE, "unknown attribute");
  node->launch.cooperative = value->cooperative != 0;
  return check_resident(node->launch);
}

// Nodes that need not wait for each other run last to first, so that a missing dependency shows.
CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
  ENTER_CONTEXT();
  if (!graphs.count(graph)) return not_live("graph");
  if (flags != 0) return CUDA_ERROR_NOT_SUPPORTED;
  record("instantiate");
  executables.insert(*executable = new CUgraphExec_st{graph, {}});
  std::multimap<int, CUgraphNode> by_depth;
  for (auto node = graph->nodes.rbegin(); node != graph->nodes.rend(); ++node)
    by_depth.emplace((*node)->depth, node->get());
  for (const auto &[depth, node] : by_depth) (*executable)->nodes.emplace_back(node, node->launch);
  return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  ENTER_CONTEXT();
  if (!executables.erase(executable)) return not_live("executable graph");
  delete executable;
  return CUDA_SUCCESS;
}

// Launches that are queued keep the parameters that they had.
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *parameters) {
  ENTER_CONTEXT();
  if (!executables.count(executable)) return not_live("executable graph");
  auto &nodes = executable->nodes;
  const auto found = std::find_if(nodes.begin(), nodes.end(), [&](auto &n) { return n.first == node; });
  if (found == nodes.end() || !owns(executable->source, node)) return not_live("node of the original graph");
  record("update");
  return prepare(found->second, *parameters, found->second.cooperative);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  ENTER_CONTEXT();
  if (!executables.count(executable)) return not_live("executable graph");
  record("graph");
  for (const auto &node : executable->nodes)
    if (const CUresult status = start(node.second, stream, "node")) return status;
  return CUDA_SUCCESS;
}
