// Let the hints play a level. Print each turn's events, the last board, and the claim and record.
//
//     tilelab export 29-workshop --target c --out engine
//     mcs Play.cs Tilelab.cs -out:engine/Play.exe
//     mono engine/Play.exe 29-workshop 7

using System;
using System.Linq;
using System.Text;
using Tilelab;

static class Play
{
    const int MostTurns = 1000; // a level may have no move limit

    static int Main(string[] arguments)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        ulong seed;
        if (arguments.Length != 2 || !ulong.TryParse(arguments[1], out seed))
            return Fail("give a level's name and a seed");
        try
        {
            using (var game = new Game(arguments[0], seed)) Run(game);
            return 0;
        }
        catch (TilelabException error)
        {
            return Fail(error.Message);
        }
    }

    static int Fail(string why)
    {
        Console.Error.WriteLine("play: " + why);
        return 1;
    }

    static void Run(Game game)
    {
        Move[] legal = game.LegalMoves();
        if (legal.Length > 0)
        {
            game.Play(legal[0]);
            game.Undo(); // this leaves no trace, not even in the refills
        }

        Move? move;
        while (game.Status.Turns < MostTurns && (move = game.Hint()) != null)
        {
            game.Play(move.Value);
            Console.WriteLine($"turn {game.Status.Turns}");
            foreach (GameEvent happened in game.Events()) Console.WriteLine(Describe(happened));
        }

        Level level = Level.At(game.Status.Level);
        Contents[] cells = game.Board();
        for (int i = 0; i < cells.Length; i++)
            Console.Write(cells[i].Occupant + ((i + 1) % level.Cols == 0 ? "\n" : " "));
        foreach (Goal goal in game.Goals())
            Console.WriteLine($"goal {goal.Name}: {goal.Done} of {goal.Needed}");
        Console.WriteLine($"{level.Name}: {game.Status.Outcome}, score {game.Status.Score}");
        Console.WriteLine(game.Claim());
        Console.WriteLine(game.Record());
    }

    static string Describe(GameEvent happened)
    {
        var line = new StringBuilder($"  wave {happened.Wave}: {happened.Kind}");
        if (happened.Name != "") line.Append($" {happened.Name}");
        if (happened.Amount != 0) line.Append($" {happened.Amount}");
        for (int i = 0; i < happened.Cells.Length; i++)
        {
            line.Append($" {happened.Cells[i]}");
            if (happened.To.Any()) line.Append($">{happened.To[i]}");
            if (happened.Tiles.Any()) line.Append($"={happened.Tiles[i]}");
        }
        foreach (Cell corner in happened.Path) line.Append($" via {corner}");
        return line.ToString();
    }
}
