module Frontier = Heap.Make (struct
  type t = int * Terrain.place

  let compare (a, _) (b, _) = Int.compare a b
end)

let costs terrain start =
  let best = Array.make_matrix (Terrain.size terrain) (Terrain.size terrain) max_int in
  let frontier = Frontier.create () in
  let reach (x, y) total =
    if total < best.(x).(y) then begin
      best.(x).(y) <- total;
      Frontier.push frontier (total, (x, y))
    end
  in
  let rec explore () =
    match Frontier.pop frontier with
    | None -> best
    | Some (total, ((x, y) as place)) ->
      if total = best.(x).(y) then
        Terrain.iter_neighbours terrain place (fun next ~cost -> reach next (total + cost));
      explore ()
  in
  reach start 0;
  explore ()

let reachable terrain start =
  let seen = Array.make_matrix (Terrain.size terrain) (Terrain.size terrain) false in
  let queue = Queue.create () and count = ref 0 in
  Queue.add start queue;
  while not (Queue.is_empty queue) do
    Terrain.iter_neighbours terrain (Queue.take queue) (fun (x, y) ~cost:_ ->
        if not seen.(x).(y) then begin
          seen.(x).(y) <- true;
          incr count;
          Queue.add (x, y) queue
        end)
  done;
  !count
