module Ids = Set.Make (Int)

type post = { time : int; text : string; tags : string list }
type member = { name : string; mutable follows : Ids.t; mutable posts : post list }
type t = (int, member) Hashtbl.t

let create () = Hashtbl.create 1024
let join t id = Hashtbl.replace t id { name = Rng.word id; follows = Ids.empty; posts = [] }

let follow t ~follower id =
  let member = Hashtbl.find t follower in
  member.follows <- Ids.add id member.follows

let post t ~author ~time text =
  let member = Hashtbl.find t author in
  let kept = List.filteri (fun i _ -> i < 7) member.posts in
  member.posts <- { time; text = member.name ^ ": " ^ text; tags = [ member.name; text ] } :: kept

let feed t id =
  Ids.fold (fun id posts -> (Hashtbl.find t id).posts @ posts) (Hashtbl.find t id).follows []
  |> List.filter (fun p -> p.tags <> [])
  |> List.sort (fun a b -> Int.compare b.time a.time)
  |> List.map (fun p -> p.text)
