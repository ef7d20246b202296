module Env = Map.Make (String)

type value =
  | Number of int
  | Truth of bool
  | List of value list
  | Closure of { name : string; params : string list; body : Ast.t; env : value Env.t }
  | Builtin of (value list -> value)

let rec to_string = function
  | Number n -> string_of_int n
  | Truth b -> string_of_bool b
  | List items -> "[" ^ String.concat ", " (List.map to_string items) ^ "]"
  | Closure _ | Builtin _ -> "<function>"

let binary operator a b =
  match (operator, a, b) with
  | Ast.Add, Number a, Number b -> Number (a + b)
  | Sub, Number a, Number b -> Number (a - b)
  | Mul, Number a, Number b -> Number (a * b)
  | Mod, Number a, Number b -> Number (a mod b)
  | Less, Number a, Number b -> Truth (a < b)
  | Equal, a, b -> Truth (a = b)
  | _ -> failwith ("not a number: " ^ to_string a)

let rec eval env = function
  | Ast.Int n -> Number n
  | Var name -> Env.find name env
  | Binary (operator, a, b) ->
    let a = eval env a in
    binary operator a (eval env b)
  | If (test, yes, no) -> eval env (if eval env test = Truth true then yes else no)
  | Let (name, bound, body) -> eval (Env.add name (eval env bound) env) body
  | Function { name; params; body } -> Closure { name; params; body; env }
  | Call (callee, args) -> apply (eval env callee) (List.map (eval env) args)

and apply callee args =
  match callee with
  | Builtin f -> f args
  | Closure { name; params; body; env } ->
    eval (List.fold_left2 (fun env p v -> Env.add p v env) (Env.add name callee env) params args) body
  | other -> failwith ("not a function: " ^ to_string other)

let builtins =
  [ ("range", function [ Number n ] -> List (List.init n (fun i -> Number (i + 1))) | _ -> failwith "range");
    ("map", function [ f; List l ] -> List (List.map (fun x -> apply f [ x ]) l) | _ -> failwith "map");
    ("sum", function [ List l ] -> List.fold_left (binary Add) (Number 0) l | _ -> failwith "sum") ]

let run = eval (List.fold_left (fun env (name, f) -> Env.add name (Builtin f) env) Env.empty builtins)
