(** Dijkstra's algorithm over any graph. The functor costs nothing at run time:
    Caravan specialises it, and the maps and sets inside, where it is applied. *)

module type GRAPH = sig
  type node

  val compare : node -> node -> int
  val edges : node -> (node * float) list
end

module Make (Graph : GRAPH) = struct
  module Nodes = Map.Make (struct
    type t = Graph.node

    let compare = Graph.compare
  end)

  module Frontier = Set.Make (struct
    type t = float * Graph.node * Graph.node list

    let compare (cost, node, _) (cost', node', _) =
      match Float.compare cost cost' with
      | 0 -> Graph.compare node node'
      | order -> order
  end)

  (** The cost and the nodes of the cheapest path to every reachable node. *)
  let from start =
    let rec settle paths frontier =
      match Frontier.min_elt_opt frontier with
      | None -> paths
      | Some ((cost, node, trail) as nearest) ->
          let frontier = Frontier.remove nearest frontier in
          if Nodes.mem node paths then settle paths frontier
          else
            let trail = node :: trail in
            let reach frontier (next, step) = Frontier.add (cost +. step, next, trail) frontier in
            settle
              (Nodes.add node (cost, List.rev trail) paths)
              (List.fold_left reach frontier (Graph.edges node))
    in
    settle Nodes.empty (Frontier.singleton (0., start, []))
end
